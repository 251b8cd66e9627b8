// Deflates and inflates with zlib, for the native owners of a Room, a Client or a replay.
#pragma once

#include "protocol/deflated.hpp"

namespace retick {

Deflated deflate_bytes(ByteView bytes);
Deflated deflate_as(ByteView bytes, Content content);
/// No bytes if the stream is damaged or does not have the stated size.
Bytes inflate_bytes(const Deflated& deflated);

}  // namespace retick
