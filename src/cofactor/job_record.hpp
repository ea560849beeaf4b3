#pragma once

#include "src/cofactor/messages.hpp"
#include "src/cofactor/survivors/source.hpp"
#include "src/core/job.hpp"

// The parts of a job under their names in checkpoints and reports. Those names are released.

namespace mohs::cofactor {

void put(Record& record, const Setup& setup);
void put(Record& record, const Source& source);
void put(Record& record, const Tally& tally);

Setup setup_in(const Record& record);
Source source_in(const Record& record);
Tally tally_in(const Record& record);

/// Times are in microseconds, as counts are whole.
Counts counts_of(const Tally& tally);

}  // namespace mohs::cofactor
