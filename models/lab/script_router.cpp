#include "models/lab/script_router.h"

#include "models/base/task.h"
#include "models/lab/script_hashes.h"

#include <QJSEngine>
#include <QRegularExpression>
#include <QStringDecoder>

#include <atomic>
#include <thread>

namespace topicscope {

using namespace std::chrono_literals;

const QString Script::example = R"(// Spreads the hottest key, and places the others as Java does.
let next = 0;

function partition(key, value, headers, partitions, subtask) {
    if (key === null || key === "user-1") {
        return next++ % partitions;
    }
    return hash.positive(hash.murmur2(key)) % partitions;
}
)";

namespace {

/// Sets up the globals, and returns a wrapper that calls the user's function for a record.
const QString prelude = R"js((function (global, native, names, seed, valueTemplate, headerText) {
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

    const template = text => {
        const parts = text.split(/(\{key\}|\{i\})/);
        return (key, i) => {
            let filled = "";
            for (let p = 0; p < parts.length; ++p) {
                if (p % 2 === 0) filled += parts[p];
                else filled += parts[p] === "{i}" ? i : key;
            }
            return filled;
        };
    };
    const value = template(valueTemplate);
    const headers = headerText.split(",").filter(text => text.trim() !== "").map(text => {
        const [name, ...rest] = text.split("=");
        return { name: name.trim(), value: template(rest.join("=").trim()) };
    });
    return (route, rawKey, i, partitions, subtask, real) => {
        const key = rawKey === null || typeof rawKey === "string" ? rawKey : new Uint8Array(rawKey);
        const given = {};
        for (let h = 0; h < headers.length; ++h) given[headers[h].name] = headers[h].value(key, i);
        try {
            if (real) return route(key, real.value, real.headers, partitions, subtask);
            return route(key, value(key, i), given, partitions, subtask);
        } catch (thrown) {
            // Anything but an Error would reach the caller as though it had been returned.
            throw thrown instanceof Error ? thrown : Object.assign(new Error(String(thrown)), { bare: true });
        }
    };
}))js";

const QString scriptName = "script";

/// Interrupts the engine when a single call, or the whole workload, takes too long.
class Watchdog {
public:
    Watchdog(QJSEngine& engine, const std::stop_token& stop)
        : m_cancel(stop, [&engine] { engine.setInterrupted(true); }), m_thread([this, &engine](std::stop_token done) {
              constexpr auto tick = 100ms;
              const auto started = Clock::now();
              // Counted in ticks, so that a pause of the whole process is not blamed on the script.
              auto stuck = 0ms;
              for (size_t seen = 0; sleepUntil(Clock::now() + tick, done);) {
                  stuck = std::exchange(seen, m_calls.load()) == m_calls ? stuck + tick : 0ms;
                  m_overall = Clock::now() - started > std::chrono::seconds(limits::scriptSeconds);
                  if (m_overall || stuck >= std::chrono::seconds(limits::scriptCallSeconds)) {
                      engine.setInterrupted(true);
                      return;
                  }
              }
          })
    {
    }

    void countCall() { ++m_calls; }

    [[nodiscard]] Failure timeoutFailure(const QString& where) const
    {
        if (m_overall) {
            return fail(ErrorKind::TimedOut, QString("The script was stopped after %1 s.").arg(limits::scriptSeconds),
                        {}, "Use fewer records, or a faster function.");
        }
        return fail(ErrorKind::TimedOut,
                    QString("The script was stopped: one call ran for over %1 s.").arg(limits::scriptCallSeconds),
                    where, "Look for an endless loop.");
    }

private:
    std::atomic<size_t> m_calls = 0;
    std::atomic<bool> m_overall = false;
    std::stop_callback<std::function<void()>> m_cancel;
    std::jthread m_thread;
};

Failure scriptFailure(const QJSValue& error, const Script& script, const QString& where)
{
    if (error.property("bare").toBool()) {
        return fail(ErrorKind::InvalidInput, "The function threw " + error.property("message").toString().left(300),
                    where, "Throw an Error to see its line.");
    }
    // The stack names the user's line even when one of our helpers threw.
    const auto frame = QRegularExpression(scriptName + ":(\\d+)").match(error.property("stack").toString());
    const int line = frame.hasMatch() ? frame.captured(1).toInt() : error.property("lineNumber").toInt();
    const auto lastLine = static_cast<int>(script.source.trimmed().count('\n')) + 1;
    return fail(ErrorKind::InvalidInput,
                QString("Line %1: %2").arg(std::clamp(line, 1, lastLine)).arg(error.toString().left(300)), where);
}

QJSValue toScriptKey(QJSEngine& engine, Key key, const Workload& workload)
{
    if (!key) {
        return QJSValue::NullValue;
    }
    const QByteArrayView bytes(*key);
    if (workload.pattern == KeyPattern::Sampled ? bytes.isValidUtf8() : workload.encoding == KeyEncoding::Utf8) {
        return QString(QStringDecoder(QStringDecoder::Utf8, QStringDecoder::Flag::ConvertInitialBom)(bytes));
    }
    return engine.toScriptValue(bytes.toByteArray());
}

} // namespace

Result<std::vector<int>> routeByScript(const Scenario& scenario, const KeyStream& keys, int partitions,
                                       const std::function<int(size_t)>& senderOf, const std::stop_token& stop,
                                       const QJsonObject& real)
{
    const Script& script = scenario.script;
    if (!scenario.scriptAllowed) {
        return fail(ErrorKind::NotAuthorized, "The scenario's script has not been run.", {},
                    "Read it first. Then press Run this script in the window's Script tab, or give --allow-script.");
    }
    ScriptHashes hashes;
    QJSEngine engine;
    QJSEngine::setObjectOwnership(&hashes, QJSEngine::CppOwnership);
    const QJSValue call =
        engine.evaluate(prelude, "prelude")
            .call({engine.globalObject(), engine.newQObject(&hashes), engine.toScriptValue(ScriptHashes::names()),
                   scenario.workload.seed * 1e6, script.value, script.headers});
    Watchdog watchdog(engine, stop);
    const auto failure = [&](const QJSValue& result, const QString& where) {
        if (stop.stop_requested()) {
            return cancelled();
        }
        return engine.isInterrupted() ? watchdog.timeoutFailure(where) : scriptFailure(result, script, where);
    };
    // The wrapper starts on the script's first line, so that errors have the user's line numbers.
    const QJSValue instantiate = engine.evaluate(
        "(function () { " + script.source + "\n; return typeof partition === 'function' ? partition : null; })",
        scriptName);
    if (!instantiate.isCallable()) {
        return failure(instantiate, {});
    }

    const QJSValue realValue = real.isEmpty() ? QJSValue() : engine.toScriptValue(real);
    QHash<int, QJSValue> instances;
    std::vector<int> assignment;
    assignment.reserve(keys.records().size());
    for (size_t record = 0; record < keys.records().size(); ++record) {
        const int sender = senderOf(record);
        QJSValue& route = instances[sender];
        if (route.isUndefined()) {
            route = instantiate.call();
            if (route.isError() || engine.isInterrupted()) {
                return failure(route, {});
            }
            if (!route.isCallable()) {
                return fail(ErrorKind::InvalidInput, "The script defines no function named partition.", {},
                            "Write: function partition(key, value, headers, partitions, subtask) { … }");
            }
        }
        const Key key = keys.key(keys.records()[record]);
        watchdog.countCall();
        const QJSValue result = call.call({route, toScriptKey(engine, key, scenario.workload), static_cast<int>(record),
                                           partitions, sender, realValue});
        const double partition = result.isNumber() ? result.toNumber() : -1;
        if (partition >= 0 && partition < partitions && partition == std::floor(partition)) {
            assignment.push_back(static_cast<int>(partition));
            continue;
        }
        const QString where = QString("At record %1, with the key %2.").arg(record).arg(keyText(key));
        if (result.isError() || engine.isInterrupted()) {
            return failure(result, where);
        }
        const QString shown = result.isString() ? '"' + result.toString().left(100) + '"' : result.toString().left(100);
        return fail(ErrorKind::InvalidInput, QString("The function gave %1, which is not a partition.").arg(shown),
                    where, QString("Return a whole number from 0 to %1.").arg(partitions - 1));
    }
    return assignment;
}

Result<int> routeRecordByScript(const Script& script, const RecordView& record, int partitions, std::uint64_t seed,
                                const std::stop_token& stop)
{
    const auto text = [](Bytes bytes) { return bytes ? QJsonValue(toText(*bytes)) : QJsonValue(); };
    QJsonObject headers;
    for (const HeaderView& header : record.headers) {
        headers[toText(header.name)] = text(header.value);
    }
    KeyStream keys;
    keys.addRecord(keys.addKey(record.key));
    const Scenario scenario{.workload = {.pattern = KeyPattern::Sampled, .seed = static_cast<int>(seed % 1'000'000)},
                            .script = script};
    return routeByScript(scenario, keys, partitions, [](size_t) { return 0; }, stop,
                         {{"value", text(record.value)}, {"headers", headers}})
        .map([](const std::vector<int>& placed) { return placed.front(); });
}

int scriptErrorLine(const Error& error)
{
    return QRegularExpression("^Line (\\d+):").match(error.summary).captured(1).toInt();
}

} // namespace topicscope
