# The farm knows only its Transport, so it is tested, and used by the library, without MPI.
mohs_part(
  farm
  SOURCES farm/crew.cpp farm/farm.cpp farm/scheduler.cpp farm/turns.cpp farm/worker.cpp
  PUBLIC mohs_core)

mohs_part(
  mpi
  SOURCES stop_signals.cpp world.cpp
  PUBLIC mohs_farm
  PRIVATE MPI::MPI_CXX)
