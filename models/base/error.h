#pragma once

#include <QStringList>

#include <tl/expected.hpp>

#include <optional>

namespace topicscope {

enum class ErrorKind {
    InvalidInput,
    UnknownHost,
    Refused,
    WrongProtocol,
    Untrusted,
    WrongHostName,
    WrongMechanism,
    Authentication,
    AdvertisedUnreachable,
    Unreachable,
    TimedOut,
    OutcomeUnknown,
    ReadOnly,
    NotAuthorized,
    NotFound,
    AlreadyExists,
    InvalidName,
    InvalidPartitions,
    InvalidReplication,
    InvalidConfig,
    DeletionDisabled,
    GroupActive,
    Storage,
    /// The server is too old or too new for the request.
    Unsupported,
    Cancelled,
    Other,
};

struct Error {
    ErrorKind kind = ErrorKind::Other;
    QString summary;
    /// The original message from the broker, the system or a library, unaltered.
    QString detail;
    QString advice;
    /// Set if the error arose before a change was sent, so that even a time-out leaves no doubt about the outcome.
    bool beforeSending = false;
    /// Set for an answer that a server also gives when the change took effect, such as after an internal failure.
    bool inconclusive = false;
    /// Set for an answer that usually passes by itself, such as during an election.
    bool temporary = false;
    /// For advertised addresses that cannot be reached: the entries of an address map that would cover them.
    QStringList offeredMap;

    [[nodiscard]] QString text() const;
    [[nodiscard]] QString oneLine() const;
    /// True if no answer came, as opposed to an answer that refused.
    [[nodiscard]] bool isSilence() const { return kind == ErrorKind::TimedOut || kind == ErrorKind::Unreachable; }
    /// True if the cause may pass by itself. Check `leavesDoubt` before repeating a change.
    [[nodiscard]] bool isRetriable() const { return temporary || isSilence(); }
    /// True if a change that ended in this error may have taken effect all the same.
    [[nodiscard]] bool leavesDoubt() const;
    bool operator==(const Error&) const = default;
};

template <class Value = void>
using Result = tl::expected<Value, Error>;
using Failure = tl::unexpected<Error>;

Failure fail(ErrorKind kind, const QString& summary, const QString& detail = {}, const QString& advice = {});
Failure invalid(const QString& summary, const QString& advice = {});
Failure cancelled();
/// The same error, marked as `beforeSending`.
Error unsent(Error error);

/// The error of the first result that failed, if any did.
template <class... Values>
std::optional<Error> firstError(const Result<Values>&... results)
{
    for (const Error* error : {(results ? nullptr : &results.error())...}) {
        if (error) {
            return *error;
        }
    }
    return std::nullopt;
}

} // namespace topicscope
