#pragma once

#include <unistd.h>

#include <utility>

namespace topicscope {

/// Owns a file descriptor. A negative one stands for none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept
    {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor()
    {
        if (m_number >= 0) {
            close(m_number);
        }
    }

    [[nodiscard]] int get() const { return m_number; }

private:
    int m_number;
};

} // namespace topicscope
