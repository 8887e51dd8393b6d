#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "support/text.hpp"

namespace pimgc {

std::string content_hash(std::string_view contents) {
  const boost::uuids::name_generator_sha1 sha1(boost::uuids::uuid{});
  std::string digits = boost::uuids::to_string(sha1(contents.data(), contents.size()));
  std::erase(digits, '-');
  return digits;
}

}  // namespace pimgc
