#include "src/core/record.hpp"

#include "mohs/core/errors.hpp"

namespace mohs {
namespace {

[[noreturn]] void reject(const std::string& name) {
  throw InputError("the checkpoint has no valid entry '" + name + "'");
}

template <class Kind>
const Kind& find(const Record& record, const std::string& name) {
  const auto entry = record.entries().find(name);
  if (entry == record.entries().end() || !std::holds_alternative<Kind>(entry->second)) reject(name);
  return std::get<Kind>(entry->second);
}

template <class Kind>
auto find_single(const Record& record, const std::string& name) {
  const Kind& values = find<Kind>(record, name);
  if (values.size() != 1) reject(name);
  return values.front();
}

}  // namespace

const std::string& Record::text(const std::string& name) const {
  return find<std::string>(*this, name);
}

const Record::Integers& Record::integers(const std::string& name) const {
  return find<Integers>(*this, name);
}

const Record::Reals& Record::reals(const std::string& name) const {
  return find<Reals>(*this, name);
}

std::int64_t Record::integer(const std::string& name) const {
  return find_single<Integers>(*this, name);
}

double Record::real(const std::string& name) const { return find_single<Reals>(*this, name); }

void Record::put_group(const std::string& group, Record&& other) {
  const std::string prefix = group + "/";
  for (auto& entry : other.entries_) put(prefix + entry.first, std::move(entry.second));
}

Record Record::group(const std::string& group) const {
  const std::string prefix = group + "/";
  Record members;
  for (const auto& [name, value] : entries_) {
    if (name.starts_with(prefix)) members.put(name.substr(prefix.size()), value);
  }
  return members;
}

}  // namespace mohs
