#include "models/messages/formats/bytes.h"
#include "models/messages/formats/json.h"
#include "models/messages/formats/schema.h"
#include "models/profiles/files.h"

#include <QDir>
#include <QFileInfo>

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include <deque>

namespace topicscope {
namespace {

using valijson::adapters::NlohmannJsonAdapter;

/// valijson matches patterns with std::regex, which takes stack for each character.
constexpr size_t longestMatchedText = 4000;

/// Only for checking: the text that is shown or sent never passes through it.
nlohmann::json forValidator(const Json& json)
{
    nlohmann::json result = json.kind == Json::Kind::Object ? nlohmann::json::object() : nlohmann::json::array();
    if (json.kind == Json::Kind::String) {
        return json.text;
    }
    if (json.kind == Json::Kind::Number && json.text.find_first_of(".eE") == std::string::npos) {
        // An integer beyond 64 bits must still count as one.
        return std::strtoll(json.text.c_str(), nullptr, 10);
    }
    if (json.kind < Json::Kind::Array) {
        return nlohmann::json::parse(json.text);
    }
    for (const Json& item : json.items) {
        (json.kind == Json::Kind::Object ? result[item.name] : result.emplace_back()) = forValidator(item);
    }
    return result;
}

bool hasLongText(const Json& json)
{
    return std::max(json.text.size(), json.name.size()) > longestMatchedText ||
           std::ranges::any_of(json.items, hasLongText);
}

class JsonSchema : public Schema {
public:
    /// Throws what valijson does.
    explicit JsonSchema(const Source& source)
    {
        std::deque<nlohmann::json> fetched;
        const auto keep = [&](const std::string& text) {
            m_hasPatterns |=
                text.find("\"pattern") != std::string::npos || text.find("\"format\"") != std::string::npos;
            return &fetched.emplace_back(forValidator(Json::parse(text).value_or(Json())));
        };
        // A reference is never fetched from the address that it names.
        const auto fetch = [&](const std::string& address) -> const nlohmann::json* {
            for (const auto& [name, text] : source.references) {
                if (address.ends_with(name)) {
                    return keep(text);
                }
            }
            const QString beside = QFileInfo(source.file).dir().filePath(toText(address).section('/', -1));
            if (const auto text =
                    source.file.isEmpty() ? cancelled() : readFile(beside, 16 << 20).and_then(decodeText)) {
                return keep(text->toStdString());
            }
            throw std::runtime_error("The schema that it refers to is missing: " + address);
        };
        valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(*keep(source.text)), m_schema, fetch,
                                                [](const nlohmann::json*) {});
    }

    [[nodiscard]] Type type() const override { return Type::Json; }

    [[nodiscard]] Result<Decoded> decode(std::string_view bytes, const MessagePath& /*message*/) const override
    {
        return Json::parse(bytes).map([&](const Json&) { return Decoded{std::string(bytes)}; });
    }

    [[nodiscard]] Result<std::string> encode(std::string_view json, const MessagePath& /*message*/) const override
    {
        return validate(json).map([&] { return std::string(json); });
    }

    [[nodiscard]] Result<> validate(std::string_view json) const override
    {
        const auto parsed = Json::parse(json);
        if (!parsed) {
            return Failure(parsed.error());
        }
        if (m_hasPatterns && hasLongText(*parsed)) {
            return invalid(QString("The schema's patterns cannot be checked beside a text of over %1 bytes.")
                               .arg(longestMatchedText));
        }
        valijson::ValidationResults results;
        try {
            if (valijson::Validator().validate(m_schema, NlohmannJsonAdapter(forValidator(*parsed)), &results)) {
                return {};
            }
        } catch (const std::exception& error) {
            return fail(ErrorKind::InvalidInput, "The JSON Schema cannot be applied.", error.what());
        }
        valijson::ValidationResults::Error first;
        results.popError(first);
        QString path;
        for (const std::string& step : first.context) {
            path += path.isEmpty() ? "$" : toText(step);
        }
        return fail(ErrorKind::InvalidInput, "The JSON does not fit the schema.",
                    path + ": " + toText(first.description));
    }

private:
    valijson::Schema m_schema;
    bool m_hasPatterns = false;
};

} // namespace

Result<std::shared_ptr<const Schema>> compileJsonSchema(const Schema::Source& source)
{
    const QString malformed = "The JSON Schema is not valid.";
    if (const auto parsed = Json::parse(source.text); !parsed) {
        return fail(ErrorKind::InvalidInput, malformed, parsed.error().summary);
    }
    try {
        return std::make_shared<const JsonSchema>(source);
    } catch (const std::exception& error) {
        return fail(ErrorKind::InvalidInput, malformed, error.what());
    }
}

} // namespace topicscope
