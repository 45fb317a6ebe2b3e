#include "models/lab/key_fields.h"

#include "models/base/format.h"
#include "models/formats/json.h"
#include "models/formats/json_cursor.h"
#include "models/formats/json_path.h"

#include <QRegularExpression>

#include <map>
#include <ranges>

namespace topicscope {
namespace {

using simdjson::ondemand::json_type;

/// Walks each record once, along a tree of the paths seen so far.
class FieldReader {
public:
    /// Reads every field, or else only the one at `only`.
    explicit FieldReader(const QString& only = {}) : m_only(only)
    {
        QString steps = only.mid(1);
        Node* node = &m_root;
        for (const auto& step : only.startsWith('$') ? takeJsonSteps(steps) : JsonPath()) {
            node = &node->children.emplace_back(Node{step, only});
        }
        node->wanted = only.startsWith('$');
    }

    KeyFields read(const Contents& contents, const std::stop_token& stop)
    {
        qint64 notJson = 0;
        for (; m_record < contents.size() && !stop.stop_requested(); ++m_record) {
            const RecordContent& content = *contents[m_record];
            readHeaders(content.headers);
            if (const OwnedBytes& text = content.decoded ? content.decoded : content.value;
                text && !m_only.startsWith(headerPathPrefix)) {
                notJson += readJson(*text) ? 0 : 1;
            }
        }
        KeyFields found;
        for (std::optional<KeyField>& field : m_fields) {
            if (field) {
                found.fields.push_back(std::move(*field));
            }
        }
        if (notJson > 0) {
            found.notes.append(QString("%1 of the values are not JSON and have no schema, so they have no fields.")
                                   .arg(format::percent(1.0 * notJson / contents.size())));
        }
        if (m_skippedFields || m_fields.size() == limits::keyFields) {
            found.notes.append(QString("Only the first %1 fields, down to %2 levels, were tried.")
                                   .arg(limits::keyFields)
                                   .arg(limits::keyFieldDepth));
        }
        if (!m_tooLong.isEmpty()) {
            found.notes.append(
                QString("Fields skipped because they have values over %1 bytes: %2.")
                    .arg(QString::number(limits::keyFieldBytes),
                         m_tooLong.mid(0, 5).join(", ").left(200) + (m_tooLong.size() > 5 ? " and others" : "")));
        }
        return found;
    }

private:
    struct Node {
        JsonPath::value_type step;
        QString path = "$";
        bool wanted = false;
        std::optional<size_t> field;
        std::optional<std::uint32_t> lastRecord;
        std::vector<Node> children;
    };

    void add(std::optional<size_t>& index, const QString& path, std::string_view value)
    {
        if (!index && m_fields.size() < limits::keyFields) {
            index = m_fields.size();
            m_fields.emplace_back(path);
        }
        if (!index || !m_fields[*index]) {
            return;
        }
        if (value.size() > limits::keyFieldBytes && m_only.isEmpty()) {
            m_tooLong.append(path);
            m_fields[*index].reset();
        } else {
            m_fields[*index]->add(m_record, value);
        }
    }

    /// The last header of a name counts, as in Kafka's `lastHeader`.
    void readHeaders(const std::vector<Header>& headers)
    {
        for (const Header& header : std::views::reverse(headers)) {
            if (!m_headers.contains(header.name) && m_headers.size() < limits::keyFields) {
                const QString path = headerPathPrefix + toText(header.name);
                m_headers[header.name] = {.path = path, .wanted = m_only.isEmpty() || m_only == path};
            }
            const auto found = m_headers.find(header.name);
            Node* node = found == m_headers.end() ? nullptr : &found->second;
            if (node && node->wanted && std::exchange(node->lastRecord, m_record) != m_record && header.value) {
                add(node->field, node->path, *header.value);
            }
        }
    }

    bool readJson(std::string_view text)
    {
        simdjson::ondemand::document document;
        if (text.empty() || m_cursor.open(text, document)) {
            return false;
        }
        try {
            simdjson::ondemand::value root = document.get_array().at(0);
            const json_type type = root.type();
            visit(root, m_root, 0);
            return type == json_type::object || type == json_type::array;
        } catch (const simdjson::simdjson_error&) {
            return false;
        }
    }

    void visit(simdjson::ondemand::value value, Node& node, int depth)
    {
        const json_type type = value.type();
        if (type == json_type::object) {
            visitMembers(value.get_object(), node, depth);
        } else if (type == json_type::array) {
            // Only a typed path leads into an array.
            const int* index = node.children.empty() ? nullptr : std::get_if<int>(&node.children.front().step);
            if (simdjson::ondemand::value item; index && !value.get_array().at(*index).get(item)) {
                visit(item, node.children.front(), depth + 1);
            }
        } else if (node.wanted && type != json_type::null) {
            add(node.field, node.path,
                type == json_type::string ? std::string_view(value.get_string()) : JsonCursor::token(value));
        }
    }

    void visitMembers(simdjson::ondemand::object object, Node& node, int depth)
    {
        size_t expected = 0;
        for (simdjson::ondemand::field member : object) {
            const std::string_view name = member.unescaped_key();
            const auto named = [name](const Node& child) {
                const auto* own = std::get_if<std::string>(&child.step);
                return own && *own == name;
            };
            // Records mostly list their members in the same order.
            if (expected >= node.children.size() || !named(node.children[expected])) {
                expected = std::ranges::find_if(node.children, named) - node.children.begin();
            }
            if (expected == node.children.size() && m_only.isEmpty() && depth < limits::keyFieldDepth &&
                m_nodes < 2 * limits::keyFields) {
                node.children.push_back({std::string(name), node.path + jsonStepText(name), true});
                ++m_nodes;
            }
            if (expected < node.children.size()) {
                visit(member.value(), node.children[expected++], depth + 1);
            } else {
                m_skippedFields = m_only.isEmpty();
            }
        }
    }

    QString m_only;
    Node m_root;
    size_t m_nodes = 0;
    std::map<std::string, Node> m_headers;
    /// A field is dropped once it has a value that is too long for a key.
    std::vector<std::optional<KeyField>> m_fields;
    QStringList m_tooLong;
    bool m_skippedFields = false;
    JsonCursor m_cursor;
    std::uint32_t m_record = 0;
};

} // namespace

void KeyField::add(std::uint32_t record, std::string_view value)
{
    if (m_records.empty() || m_records.back() != record) {
        m_bytes += value;
        m_records.push_back(record);
        m_ends.push_back(static_cast<std::uint32_t>(m_bytes.size()));
    }
}

KeyFields readKeyFields(const Contents& contents, const std::stop_token& stop)
{
    return FieldReader().read(contents, stop);
}

Result<KeyField> readKeyField(const Contents& contents, const QString& path, const std::stop_token& stop)
{
    KeyFields found = FieldReader(path).read(contents, stop);
    if (found.fields.empty()) {
        return stop.stop_requested()
                   ? cancelled()
                   : fail(ErrorKind::NotFound, QString("No sampled record has a value at %1.").arg(path),
                          found.notes.join(' '),
                          R"(Names are case-sensitive, and a name with a dot goes in brackets: $["k8s.pod"]. )"
                          "A null, an object or an array cannot be a key.");
    }
    return std::move(found.fields.front());
}

Result<KeyPath> KeyPath::parse(const QString& typed)
{
    static const QRegularExpression todaysKey(R"(\Akey\s*(\+\s*|\z))");
    QString rest = typed.trimmed();
    const auto start = todaysKey.match(rest);
    rest = rest.mid(start.capturedLength());
    KeyPath path{start.capturedLength(1) > 0, rest};
    if (rest == headerPathPrefix) {
        return invalid("'header:' needs the header's name, as in header:tenant.");
    }
    if ((rest.isEmpty() && !path.joined) || rest.startsWith(headerPathPrefix)) {
        return path;
    }
    if (rest.startsWith('$')) {
        rest.remove(0, 1);
    } else if (!rest.startsWith('.') && !rest.startsWith('[')) {
        rest.prepend('.');
    }
    const JsonPath steps = takeJsonSteps(rest);
    if (!rest.isEmpty() || steps.empty() || std::ssize(steps) > limits::nesting ||
        std::ranges::count(steps, JsonPath::value_type(anyJsonItem)) > 0) {
        return invalid(QString("'%1' does not name one field or header.").arg(typed.left(80)),
                       "Write $.customer.id, $.items[0].sku or header:tenant. Put key+ in front to append the field to "
                       "the current key.");
    }
    path.field = "$";
    for (const auto& step : steps) {
        path.field += std::holds_alternative<int>(step) ? QString("[%1]").arg(std::get<int>(step))
                                                        : jsonStepText(std::get<std::string>(step));
    }
    return path;
}

} // namespace topicscope
