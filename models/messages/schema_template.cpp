#include "models/messages/schema_template.h"

#include "models/base/bytes.h"
#include "models/base/clock.h"
#include "models/formats/json.h"
#include "models/messages/value_template.h"

#include <QRegularExpression>

#include <set>

namespace topicscope {
namespace {

/// Starts from the schema's skeleton, and keeps each blank that the schema is seen to accept in a value's place.
class TemplateDrafter {
public:
    TemplateDrafter(const Codec& codec, Json skeleton, const std::stop_token& stop)
        : m_codec(codec), m_enumerations(codec.enumerations(stop)), m_root(std::move(skeleton)), m_stop(stop)
    {
    }

    QString draft()
    {
        std::vector<Json*> leaves;
        collect(m_root, leaves);
        // A skeleton may break a rule, such as a minimum length. A second pass tries the values that waited on it, and
        // a third those that waited on a field which had to be left out.
        for (int pass = 0; pass < 3; ++pass) {
            for (Json* leaf : leaves) {
                if (!m_blanks.contains(leaf) && !m_omitted.contains(leaf) && Clock::now() < m_deadline &&
                    !m_stop.stop_requested()) {
                    tryBlanks(*leaf);
                    omitIfRefused(*leaf);
                }
            }
        }
        for (const auto& [leaf, blank] : m_blanks) {
            leaf->text = blank.toStdString();
        }
        return toText(kept(m_root).compact());
    }

private:
    static void collect(Json& json, std::vector<Json*>& leaves)
    {
        if (json.kind != Json::Kind::Null && json.kind < Json::Kind::Array) {
            leaves.push_back(&json);
        }
        std::ranges::for_each(json.items, [&](Json& item) { collect(item, leaves); });
    }

    /// The most fitting first.
    [[nodiscard]] QStringList blanksFor(const Json& leaf) const
    {
        const QString name = toText(leaf.name);
        const QString text = toText(leaf.text);
        const bool identifies = name.contains(QRegularExpression(R"((^|_)(?i:id)$|[a-z]Id$)"));
        const bool dates = name.contains(QRegularExpression(R"((?i:time|date|_at$|^ts$)|[a-z]At$)"));
        QStringList blanks;
        for (const auto& symbols : m_enumerations) {
            QStringList choices;
            std::ranges::transform(symbols, std::back_inserter(choices), toText);
            if (choices.size() > 1 && choices.contains(text) &&
                !choices.join("").contains(QRegularExpression(R"([|{}"\\])"))) {
                blanks.append("{{choice " + choices.join('|') + "}}");
            }
        }
        if (leaf.kind == Json::Kind::Boolean) {
            return {"{{choice true|false}}"};
        }
        if (leaf.kind == Json::Kind::Number || text == "0") {
            blanks += dates ? QStringList{"{{millis}}"} : QStringList();
            blanks += identifies ? QStringList{"{{counter}}"} : QStringList{"{{decimal 1 500 2}}"};
            return blanks + QStringList{"{{int 1 1000}}", "{{int 1 10}}", "{{int 0 1}}", "{{decimal 0.01 0.99 2}}"};
        }
        if (text.startsWith("1970-01-01")) {
            return {text.size() == 10 ? "{{date}}" : "{{time}}"};
        }
        blanks += dates ? QStringList{"{{time}}"} : QStringList();
        blanks += identifies || text.startsWith("00000000-") ? QStringList{"{{uuid}}"} : QStringList();
        const QString stem = QString(name).remove(QRegularExpression("[^A-Za-z0-9_]"));
        return blanks + QStringList{(stem.isEmpty() ? "item" : stem) + "-{{zipf 1000}}", "{{text 8}}", "{{text 3}}"};
    }

    [[nodiscard]] Json kept(const Json& json) const
    {
        Json copy{json.kind, json.text, json.name};
        for (const Json& item : json.items) {
            if (!m_omitted.contains(&item)) {
                copy.items.push_back(kept(item));
            }
        }
        return copy;
    }

    /// Leaves an optional field out if no blank fits it, and the schema refuses the skeleton's value too.
    void omitIfRefused(const Json& leaf)
    {
        const auto blamed = [&] { return !leaf.name.empty() && names(objection(), leaf); };
        if (blamed()) {
            m_omitted.insert(&leaf);
            if (blamed()) {
                m_omitted.erase(&leaf);
            }
        }
    }

    static bool names(const QString& objection, const Json& leaf)
    {
        return objection.contains(
            QRegularExpression(R"(([."']|member ))" + QRegularExpression::escape(toText(leaf.name)) + R"((?!\w))"));
    }

    /// Empty if the schema accepts the value as it stands.
    [[nodiscard]] QString objection() const
    {
        const auto encoded = m_codec.encode(kept(m_root).compact(), std::nullopt, m_stop);
        return encoded ? QString() : encoded.error().text();
    }

    void tryBlanks(Json& leaf)
    {
        const std::string original = leaf.text;
        const QString before = objection();
        for (const QString& blank : blanksFor(leaf)) {
            // While another value is refused, this one is not judged, unless it is the one that the refusal names.
            const bool blamed = !leaf.name.empty() && names(before, leaf);
            const auto accepted = [&](const std::string& value) {
                leaf.text = value;
                const QString after = objection();
                return after.isEmpty() || (blamed && !names(after, leaf));
            };
            if (std::ranges::all_of(examplesOf(blank), accepted)) {
                m_blanks[&leaf] = blank;
                return;
            }
        }
        leaf.text = original;
    }

    /// The extremes of a numeric blank, every choice, or else one filling.
    static std::vector<std::string> examplesOf(const QString& blank)
    {
        static const QRegularExpression listed(R"(\A\{\{(?:choice (.*)|int (\d+) (\d+))\}\}\z)");
        static const QMap<QString, QStringList> extremes{{"{{decimal 1 500 2}}", {"1.01", "499.99"}},
                                                         {"{{decimal 0.01 0.99 2}}", {"0.01", "0.99"}},
                                                         {"{{counter}}", {"1", "50000000"}}};
        QStringList examples = extremes.value(blank);
        if (const auto parts = listed.match(blank); parts.hasMatch()) {
            examples = parts.capturedLength(1) > 0 ? parts.captured(1).split('|') : parts.capturedTexts().mid(2);
        } else if (blank.endsWith("{{zipf 1000}}")) {
            examples = QStringList{QString(blank).replace("{{zipf 1000}}", "1"),
                                   QString(blank).replace("{{zipf 1000}}", "1000")};
        } else if (examples.isEmpty()) {
            std::mt19937_64 engine(blank.size());
            examples.append(toText(ValueTemplate::parse(blank)->fill({engine, 0, Clock::epochMs()})));
        }
        std::vector<std::string> values;
        std::ranges::transform(examples, std::back_inserter(values), &QString::toStdString);
        return values;
    }

    const Codec& m_codec;
    Enumerations m_enumerations;
    Json m_root;
    std::map<Json*, QString> m_blanks;
    std::set<const Json*> m_omitted;
    const std::stop_token& m_stop;
    /// Each try encodes the whole value. In a huge schema, the later fields keep the skeleton's values.
    Clock::time_point m_deadline = Clock::now() + std::chrono::seconds(5);
};

} // namespace

Result<QString> templateFromSchema(const Codec& codec, const std::stop_token& stop)
{
    return codec.skeleton(stop).map([&](const Decoded& skeleton) {
        const auto json = Json::parse(skeleton.text);
        // A schema of bare text has no JSON skeleton.
        return json ? TemplateDrafter(codec, *json, stop).draft() : QString("{{text 20}}");
    });
}

} // namespace topicscope
