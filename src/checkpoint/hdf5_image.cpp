#include "src/checkpoint/hdf5_image.hpp"

#include <hdf5.h>

#include <vector>

#include "mohs/core/errors.hpp"

namespace mohs::checkpoint {
namespace {

template <class Status>
Status checked(Status status) {
  if (status < 0) throw Fault("the HDF5 library failed on a checkpoint");
  return status;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// The in-memory driver probes for a file of the name it is given. None can have this one.
constexpr const char* kImageName = "/dev/null/checkpoint";

hid_t in_memory_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const hid_t access = checked(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_fapl_core(access, std::size_t{1} << 16, false));
  return access;
}

void write_dataset(hid_t file, const std::string& name, hid_t stored_type, hid_t memory_type,
                   hid_t space, const void* data) {
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(*links, 1));
  const Handle dataset(
      H5Dcreate2(file, name.c_str(), stored_type, space, *links, H5P_DEFAULT, H5P_DEFAULT));
  if (data != nullptr)
    checked(H5Dwrite(*dataset, memory_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
}

void write_value(hid_t file, const std::string& name, const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(*type, text.size() + 1));
  write_dataset(file, name, *type, *type, *Handle(H5Screate(H5S_SCALAR)), text.c_str());
}

template <class Number>
void write_value(hid_t file, const std::string& name, const std::vector<Number>& numbers) {
  constexpr bool kIsReal = std::is_floating_point_v<Number>;
  const hsize_t size = numbers.size();
  write_dataset(file, name, kIsReal ? H5T_IEEE_F64LE : H5T_STD_I64LE,
                kIsReal ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64,
                *Handle(H5Screate_simple(1, &size, nullptr)), numbers.data());
}

template <class Array>
Array read_array(hid_t dataset, hid_t memory_type, std::size_t size) {
  Array array(size, 0);
  if (size > 0) checked(H5Dread(dataset, memory_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.data()));
  return array;
}

Record::Value read_value(hid_t dataset) {
  const Handle type(H5Dget_type(dataset));
  const std::size_t size = checked(H5Sget_simple_extent_npoints(*Handle(H5Dget_space(dataset))));
  const H5T_class_t kind = H5Tget_class(*type);
  if (kind == H5T_INTEGER) return read_array<Record::Integers>(dataset, H5T_NATIVE_INT64, size);
  if (kind == H5T_FLOAT) return read_array<Record::Reals>(dataset, H5T_NATIVE_DOUBLE, size);
  checked(kind == H5T_STRING && size == 1 ? 0 : -1);
  auto text = read_array<std::string>(dataset, *type, H5Tget_size(*type));
  text.pop_back();
  return text;
}

}  // namespace

std::string to_hdf5(const Record& record) {
  const Handle file(H5Fcreate(kImageName, H5F_ACC_TRUNC, H5P_DEFAULT, *Handle(in_memory_access())));
  for (const auto& entry : record.entries()) {
    std::visit([&](const auto& value) { write_value(*file, entry.first, value); }, entry.second);
  }
  checked(H5Fflush(*file, H5F_SCOPE_GLOBAL));
  std::string image(checked(H5Fget_file_image(*file, nullptr, 0)), '\0');
  checked(H5Fget_file_image(*file, image.data(), image.size()));
  return image;
}

Record from_hdf5(std::string_view image) {
  const Handle access(in_memory_access());
  // HDF5 copies the image, and does not write to it.
  checked(H5Pset_file_image(*access, const_cast<char*>(image.data()), image.size()));
  const Handle file(H5Fopen(kImageName, H5F_ACC_RDONLY, *access));

  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Lvisit(*file, H5_INDEX_NAME, H5_ITER_INC, collect, &names));

  Record record;
  for (const std::string& name : names) {
    const Handle object(H5Oopen(*file, name.c_str(), H5P_DEFAULT));
    if (H5Iget_type(*object) == H5I_DATASET) record.put(name, read_value(*object));
  }
  return record;
}

}  // namespace mohs::checkpoint
