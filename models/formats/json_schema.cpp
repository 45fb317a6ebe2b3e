#include "models/base/bytes.h"
#include "models/formats/json_schema_bundle.h"

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

namespace topicscope {
namespace {

using valijson::adapters::NlohmannJsonAdapter;

/// valijson matches patterns with std::regex, which takes stack for each character.
constexpr size_t longestMatchedText = 4000;

bool hasLongText(const Json& json)
{
    return std::max(json.text.size(), json.name.size()) > longestMatchedText ||
           std::ranges::any_of(json.items, hasLongText);
}

class JsonSchema : public Schema {
public:
    /// Lets valijson's exceptions through.
    explicit JsonSchema(const JsonSchemaBundle& bundle)
        : m_hasPatterns(bundle.hasPatterns),
          m_remark(bundle.unchecked.isEmpty() ? "" : "(not checked: " + bundle.unchecked.join(", ") + ')')
    {
        valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(bundle.document), m_schema);
    }

    [[nodiscard]] Type type() const override { return Type::Json; }

    [[nodiscard]] Result<Decoded> decode(std::string_view bytes, const MessagePath& /*message*/) const override
    {
        return Json::parse(bytes).map(
            [&](const Json&) { return Decoded{.text = std::string(bytes), .remark = m_remark}; });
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
            return invalid(QString("The schema's patterns cannot be checked: a string has over %1 bytes.")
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
                    path + ": " + toText(first.description).remove(".000000"));
    }

private:
    valijson::Schema m_schema;
    bool m_hasPatterns;
    QString m_remark;
};

} // namespace

Result<std::shared_ptr<const Schema>> compileJsonSchema(const Schema::Source& source)
{
    try {
        return std::make_shared<const JsonSchema>(JsonSchemaBundle::of(source));
    } catch (const std::exception& error) {
        return fail(ErrorKind::InvalidInput, "The JSON Schema is not valid.", error.what());
    }
}

} // namespace topicscope
