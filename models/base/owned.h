#pragma once

#include <memory>

namespace topicscope {

template <auto destroy>
struct Deleter {
    template <class Object>
    void operator()(Object* object) const
    {
        destroy(object);
    }
};

/// Owns a C library's object, and frees it with `destroy`.
template <class Object, auto destroy>
using Owned = std::unique_ptr<Object, Deleter<destroy>>;

} // namespace topicscope
