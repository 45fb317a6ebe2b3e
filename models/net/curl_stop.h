#pragma once

#include <curl/curl.h>

#include <stop_token>

namespace topicscope {

/// A progress callback that ends curl's work on a stop. Its data is a std::stop_token.
inline int checkStop(void* stop, curl_off_t /*total*/, curl_off_t /*received*/, curl_off_t /*toSend*/,
                     curl_off_t /*sent*/)
{
    return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

} // namespace topicscope
