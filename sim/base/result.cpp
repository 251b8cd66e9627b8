#include "sim/base/result.hpp"

namespace retick {

Error::Error(ErrorCode kind, std::string text) : code(kind), message(std::move(text)) {}
Error::Error(const Error&) = default;
Error::Error(Error&&) noexcept = default;
Error& Error::operator=(const Error&) = default;
Error& Error::operator=(Error&&) noexcept = default;
Error::~Error() = default;

}  // namespace retick
