#include "models/messages/streaming.h"

#include "models/base/csv_reader.h"
#include "models/base/format.h"
#include "models/messages/import_route.h"
#include "models/messages/line_parser.h"

#include <poll.h>
#include <unistd.h>

#include <cstring>

namespace topicscope {
namespace {

class LineStream {
public:
    LineStream(const ImportRoute& route, const ImportRequest& request, const StreamOptions& options, Producer& producer)
        : m_route(route), m_request(request), m_options(options), m_producer(producer), m_placer(route.placer()),
          m_parser(request.file)
    {
    }

    ImportStatus run(const std::stop_token& stop)
    {
        m_stop = m_options.typed ? std::stop_token() : stop;
        Result<bool> more = true;
        while (more && *more && m_status.report.failed() == 0) {
            // Lines that were typed before the stop may not have been read yet.
            const bool stopped = stop.stop_requested();
            more = readSome(stopped ? 0 : 100).map([&](bool open) { return open && !stopped; });
            m_status.report = m_producer.report();
            tellOnce(m_status.report.notes);
        }
        m_producer.finish({});
        m_status.report = m_producer.report();
        tellOnce(m_status.report.notes);
        m_status.error = firstError(more, m_parser.finish());
        return m_status;
    }

private:
    void tellOnce(const QStringList& notes)
    {
        for (const QString& note : notes) {
            if (!m_told.contains(note)) {
                m_options.tell("Note: " + m_told.emplaceBack(note));
            }
        }
    }

    /// Returns whether the input is still open.
    Result<bool> readSome(int timeoutMs)
    {
        pollfd waiting{m_options.input, POLLIN, 0};
        if (poll(&waiting, 1, timeoutMs) <= 0) {
            return true;
        }
        std::array<char, 1 << 16> block{};
        const ssize_t size = read(m_options.input, block.data(), block.size());
        if (size < 0) {
            return fail(ErrorKind::Storage, "The input cannot be read.", std::strerror(errno));
        }
        for (const char byte : size == 0 ? "\n" : std::string_view(block.data(), size)) {
            if (byte != '\n') {
                m_line += byte;
            } else if (const auto sent = sendLine(std::exchange(m_line, {})); !sent) {
                return Failure(sent.error());
            }
        }
        if (std::ssize(m_line) > limits::lineBytes) {
            return invalid(
                QString("Line %1 is longer than the limit of %2 MiB.").arg(m_lines + 1).arg(limits::lineBytes >> 20));
        }
        return size > 0;
    }

    /// Keeps the pace. A block of lines may take minutes at a low rate, so each line looks for a reason to end.
    Result<> awaitTurn()
    {
        if (m_request.rate) {
            sleepUntil(m_nextSend, m_stop);
            m_nextSend =
                std::max(m_nextSend, Clock::now() - std::chrono::milliseconds(10)) + fromSeconds(1.0 / *m_request.rate);
        }
        if (m_stop.stop_requested() || (m_request.rate && m_producer.report().failed() > 0)) {
            return fail(ErrorKind::Cancelled, QString("Stopped before line %1.").arg(m_lines));
        }
        return {};
    }

    Result<> sendLine(std::string_view line)
    {
        constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";
        auto draft = m_parser.parse(line.substr(m_lines++ == 0 && line.starts_with(utf8Mark) ? utf8Mark.size() : 0));
        if (!draft) {
            return {};
        }
        if (const auto turn = awaitTurn(); !turn) {
            return turn;
        }
        ++m_status.records;
        auto partition = draft->and_then([&](Draft& parsed) { return m_route.prepare(parsed, m_placer, {}); });
        tellOnce(m_parser.notes());
        if (!partition) {
            partition.error().summary.prepend(QString("Line %1: ").arg(m_lines));
            if (!m_options.typed) {
                return Failure(partition.error());
            }
            m_options.tell("Not sent. " + partition.error().oneLine());
            return {};
        }
        if (const QString objection = m_objected ? "" : m_route.readers().objection(**draft, {});
            !objection.isEmpty()) {
            m_objected = true;
            m_options.tell(QString("Warning: Line %1: %2").arg(m_lines).arg(objection));
        }
        m_status.sent += send(m_producer, **draft, *partition, {}) ? 1 : 0;
        return {};
    }

    const ImportRoute& m_route;
    const ImportRequest& m_request;
    const StreamOptions& m_options;
    Producer& m_producer;
    Placer m_placer;
    LineParser m_parser;
    ImportStatus m_status{.checking = false, .streamed = true};
    std::string m_line;
    qint64 m_lines = 0;
    QStringList m_told;
    bool m_objected = false;
    Clock::time_point m_nextSend;
    std::stop_token m_stop;
};

} // namespace

Result<ImportStatus> streamImport(const GatedCluster& cluster, const ImportRequest& request,
                                  const StreamOptions& options, const std::stop_token& stop)
{
    return ImportRoute::open(cluster, request, stop).and_then([&](const ImportRoute& route) {
        return route.destination()
            .producer(cluster, std::nullopt, stop)
            .map([&](const std::unique_ptr<Producer>& producer) {
                for (const QString& note : route.readers().notes) {
                    options.tell("Note: " + note);
                }
                return LineStream(route, request, options, *producer).run(stop);
            });
    });
}

} // namespace topicscope
