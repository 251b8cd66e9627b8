// What is found out before a host listens, and not when its first player comes.
#pragma once

#include "server/host/host.hpp"

namespace retick::host {

/// Also makes the address numeric and the pages' paths canonical.
Status check_settings(HostDef& def);
/// Makes the folder, and proves that it can be written.
Status prepare_replays(const std::filesystem::path& folder);

}  // namespace retick::host
