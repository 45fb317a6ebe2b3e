#pragma once

#include "models/base/error.h"

namespace topicscope {

/// Proof that the gate has admitted a change and logged its intent. Every call that changes anything takes a permit,
/// and only the gate can make one.
class Permit {
public:
    Permit(const Permit&) = delete;
    Permit& operator=(const Permit&) = delete;
    Permit(Permit&&) = default;
    Permit& operator=(Permit&&) = default;
    ~Permit() = default;

private:
    friend class Gate;

    explicit Permit(QString id) : m_id(std::move(id)) {}

    QString m_id;
};

} // namespace topicscope
