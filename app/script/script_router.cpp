#include "app/script/script_router.h"

#include "models/base/clock.h"
#include "models/lab/child_router.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

/// Sets up the globals, and returns a wrapper that calls the user's function for a record.
const QString prelude = R"js((function (global, native, names, seed) {
    const bytes = input => {
        if (typeof input === "string") return input;
        if (input instanceof Uint8Array || Array.isArray(input)) return new Uint8Array(input).buffer;
        throw new TypeError("a hash takes a string or bytes, not " + input);
    };
    global.hash = {
        positive: value => value & 0x7fffffff,
        magnitude: value => Math.abs(value | 0),
    };
    names.forEach((name, which) => { global.hash[name] = input => native.of(which, bytes(input)); });
    Math.random = () => native.of(names.indexOf("murmur3"), "draw " + seed++) / 4294967296;

    const shown = raw => raw instanceof ArrayBuffer ? new Uint8Array(raw) : raw;
    return function (route, key, value, partitions, subtask, topic) {
        const headers = {};
        for (let at = 6; at < arguments.length; at += 2) headers[arguments[at]] = shown(arguments[at + 1]);
        try {
            return route(shown(key), shown(value), headers, partitions, subtask, topic);
        } catch (thrown) {
            // Anything but an Error would reach the caller as though it had been returned.
            throw thrown instanceof Error ? thrown : Object.assign(new Error(String(thrown)), { bare: true });
        }
    };
}))js";

const QString scriptName = "script";

} // namespace

ScriptRouter::ScriptRouter(FrameReader setup)
    : m_source(setup.text()), m_topic(setup.text()), m_partitions(setup.number()),
      m_watchdog([this](const std::stop_token& over) { watch(over); })
{
    [[maybe_unused]] const int senders = setup.number();
    const int seed = setup.number();
    m_textKeys = setup.text() == "utf8";
    QJSEngine::setObjectOwnership(&m_hashes, QJSEngine::CppOwnership);
    m_call = m_engine.evaluate(prelude, "prelude")
                 .call({m_engine.globalObject(), m_engine.newQObject(&m_hashes),
                        m_engine.toScriptValue(ScriptHashes::names()), seed * 1e6});
    ++m_steps;
    // The wrapper starts on the script's first line, so that errors have the user's line numbers.
    m_instantiate = m_engine.evaluate(
        "(function () { " + m_source + "\n; return typeof partition === 'function' ? partition : null; })", scriptName);
    ++m_steps;
}

void ScriptRouter::watch(const std::stop_token& over)
{
    constexpr std::chrono::milliseconds tick(100);
    // Counted in ticks, so that a pause of the whole machine is not blamed on the script.
    std::chrono::milliseconds stuck(0);
    for (size_t seen = 0; sleepUntil(Clock::now() + tick, over);) {
        stuck = std::exchange(seen, m_steps.load()) == m_steps && seen % 2 == 1 ? stuck + tick : 0 * tick;
        if (stuck >= std::chrono::seconds(limits::scriptCallSeconds)) {
            m_engine.setInterrupted(true);
        }
    }
}

FrameWriter ScriptRouter::answer(FrameReader records)
{
    FrameWriter partitions;
    int answered = 0;
    bool loaded = true;
    Error error{ErrorKind::InvalidInput};
    for (const int count = records.count(); answered < count; ++answered) {
        const int sender = records.number();
        ++m_steps;
        const auto function = functionOf(sender);
        const auto partition = function.and_then([&](const QJSValue& found) { return route(found, sender, records); });
        ++m_steps;
        if (!partition) {
            loaded = function.has_value();
            error = partition.error();
            break;
        }
        partitions.number(*partition);
    }
    return FrameWriter()
        .number(answered)
        .append(partitions)
        .text(loaded ? "script" : "")
        .number(error.kind == ErrorKind::TimedOut ? 1 : 0)
        .text(error.summary)
        .text(error.detail)
        .text(error.advice);
}

Result<QJSValue> ScriptRouter::functionOf(int sender)
{
    if (const auto known = m_functions.constFind(sender); known != m_functions.cend()) {
        return *known;
    }
    if (!m_instantiate.isCallable()) {
        return failureOf(m_instantiate);
    }
    const QJSValue function = m_instantiate.call();
    if (function.isError() || m_engine.isInterrupted()) {
        return failureOf(function);
    }
    if (!function.isCallable()) {
        return invalid("The script defines no function named partition.",
                       "Write: function partition(key, value, headers, partitions, subtask, topic) { … }");
    }
    return m_functions[sender] = function;
}

QJSValue ScriptRouter::valueOf(Bytes bytes, bool mayBeText)
{
    if (!bytes) {
        return QJSValue::NullValue;
    }
    return mayBeText && isUtf8(*bytes) ? QJSValue(toText(*bytes))
                                       : m_engine.toScriptValue(QByteArrayView(*bytes).toByteArray());
}

Result<int> ScriptRouter::route(const QJSValue& function, int sender, FrameReader& record)
{
    QJSValueList arguments{
        function, valueOf(record.bytes(), m_textKeys), valueOf(record.bytes(), true), m_partitions, sender, m_topic};
    for (int left = record.count(); left > 0; --left) {
        arguments.append(record.text());
        arguments.append(valueOf(record.bytes(), true));
    }
    const QJSValue result = m_call.call(arguments);
    const double partition = result.isNumber() ? result.toNumber() : -1;
    if (partition >= 0 && partition < m_partitions && partition == std::floor(partition)) {
        return static_cast<int>(partition);
    }
    if (result.isError() || m_engine.isInterrupted()) {
        return failureOf(result);
    }
    const QString shown = result.isString() ? '"' + result.toString().left(100) + '"' : result.toString().left(100);
    return invalid(QString("The function returned %1, which is not a valid partition number.").arg(shown),
                   QString("Return a whole number from 0 to %1.").arg(m_partitions - 1));
}

Failure ScriptRouter::failureOf(const QJSValue& thrown) const
{
    if (m_engine.isInterrupted()) {
        return fail(ErrorKind::TimedOut,
                    QString("The script was stopped: one call ran for over %1 s.").arg(limits::scriptCallSeconds), {},
                    "Look for an endless loop.");
    }
    if (thrown.property("bare").toBool()) {
        return invalid("The function threw " + thrown.property("message").toString().left(300),
                       "Throw an Error object to see the line number.");
    }
    // The stack names the user's line even when one of our helpers threw.
    const auto frame = QRegularExpression(scriptName + ":(\\d+)").match(thrown.property("stack").toString());
    const int line = frame.hasMatch() ? frame.captured(1).toInt() : thrown.property("lineNumber").toInt();
    const auto lastLine = static_cast<int>(m_source.trimmed().count('\n')) + 1;
    return invalid(QString("Line %1: %2").arg(std::clamp(line, 1, lastLine)).arg(thrown.toString().left(300)));
}

} // namespace topicscope
