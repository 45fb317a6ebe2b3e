#pragma once

#include "models/net/tls.h"

namespace topicscope {

/// The CAs to hand to a TLS library, as PEM. Empty where the library finds the system's CAs by itself.
QByteArray trustedAuthorities(const Tls& tls);

} // namespace topicscope
