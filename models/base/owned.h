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

/// An object of a C library, with the function that frees it.
template <class Object, auto destroy>
using Owned = std::unique_ptr<Object, Deleter<destroy>>;

} // namespace topicscope
