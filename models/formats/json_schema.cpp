#include "models/formats/json_schema_index.h"

#include <algorithm>

namespace topicscope {
namespace {

class JsonSchema : public Schema {
public:
    explicit JsonSchema(std::unique_ptr<const JsonSchemaIndex> index, const QStringList& alsoUnchecked = {})
        : m_index(std::move(index))
    {
        const QStringList unchecked = m_index->unchecked() + alsoUnchecked;
        m_remark = unchecked.isEmpty() ? "" : "(not checked: " + unchecked.join(", ") + ')';
    }

    [[nodiscard]] Type type() const override { return Type::Json; }

    [[nodiscard]] Result<Decoded> decode(std::string_view bytes, const MessagePath& /*message*/) const override
    {
        return Json::parseLossily(bytes).map(
            [&](const Json&) { return Decoded{.text = std::string(bytes), .remark = m_remark}; });
    }

    [[nodiscard]] Result<std::string> encode(std::string_view json, const MessagePath& /*message*/) const override
    {
        return validate(json).map([&] { return std::string(json); });
    }

    [[nodiscard]] Result<> validate(std::string_view json) const override
    {
        return Json::parseLossily(json).and_then([this](const Json& value) { return checkAgainst(*m_index, value); });
    }

    [[nodiscard]] std::string skeleton(const MessagePath& /*message*/) const override
    {
        std::vector<const Json*> open;
        int values = 0;
        return sample(m_index->root(), open, values).compact();
    }

    [[nodiscard]] Enumerations enumerations(const MessagePath& /*message*/) const override
    {
        Enumerations found;
        for (std::vector<const Json*> waiting{&m_index->root()}; !waiting.empty();) {
            const Json& json = *waiting.back();
            waiting.pop_back();
            if (json.name == "enum" && json.kind == Json::Kind::Array) {
                std::ranges::transform(json.items, std::back_inserter(found.emplace_back()), &Json::text);
            }
            std::ranges::transform(json.items, std::back_inserter(waiting), [](const Json& item) { return &item; });
        }
        return found;
    }

private:
    Json sample(const Json& schema, std::vector<const Json*>& open, int& values) const
    {
        if (++values > limits::skeletonValues || std::ranges::count(open, &schema) > 0 ||
            open.size() >= limits::nesting) {
            return {};
        }
        for (const char* keyword : {"const", "default"}) {
            if (const Json* given = schema.find(keyword)) {
                return *given;
            }
        }
        if (const auto choices = schema.itemsOf("enum"); !choices.empty()) {
            return choices.front();
        }
        open.push_back(&schema);
        Json json = sampleOfType(schema, open, values);
        const auto merge = [&](const Json& other) {
            Json part = sample(other, open, values);
            if (json.kind == Json::Kind::Object && part.kind == json.kind) {
                std::ranges::copy_if(part.items, std::back_inserter(json.items),
                                     [&](const Json& item) { return !json.find(item.name); });
            } else if (json.kind == Json::Kind::Null) {
                json = std::move(part);
            }
        };
        if (const Json* target = m_index->target(schema)) {
            merge(*target);
        }
        std::ranges::for_each(schema.itemsOf("allOf"), merge);
        for (const Json& choice : schema.itemsOf(schema.find("oneOf") ? "oneOf" : "anyOf")) {
            if (json.kind == Json::Kind::Null) {
                merge(choice);
            }
        }
        open.pop_back();
        return json;
    }

    Json sampleOfType(const Json& schema, std::vector<const Json*>& open, int& values) const
    {
        std::string_view type = schema.textOf("type");
        for (const Json& listed : schema.itemsOf("type")) {
            type = type.empty() && listed.text != "null" ? listed.text : type;
        }
        if (type == "object" || schema.find("properties")) {
            Json object = Json::object({});
            for (const Json& property : schema.itemsOf("properties")) {
                if (Json value = sample(property, open, values); value.kind != Json::Kind::Null) {
                    object.add(property.name, std::move(value));
                }
            }
            return object;
        }
        if (type == "array") {
            const Json item = schema.find("items") ? sample(*schema.find("items"), open, values) : Json();
            return item.kind == Json::Kind::Null ? Json::array() : Json::array({item});
        }
        if (type == "number" || type == "integer") {
            return schema.find("minimum") ? *schema.find("minimum") : Json::number(0);
        }
        if (type == "boolean") {
            return Json::boolean(false);
        }
        return type == "string" ? Json::string("") : Json();
    }

    std::unique_ptr<const JsonSchemaIndex> m_index;
    QString m_remark;
};

} // namespace

Result<SharedSchema> Schema::compileRegistered(const Source& source)
{
    auto schema = compile(source);
    if (schema || source.type != Type::Json) {
        return schema;
    }
    return JsonSchemaIndex::build({Type::Json, "{}"})
        .map([&](std::unique_ptr<const JsonSchemaIndex> anything) -> SharedSchema {
            return std::make_shared<const JsonSchema>(std::move(anything),
                                                      QStringList("the whole schema. " + schema.error().oneLine()));
        });
}

Result<SharedSchema> compileJsonSchema(const Schema::Source& source)
{
    return JsonSchemaIndex::build(source).map([](std::unique_ptr<const JsonSchemaIndex> index) -> SharedSchema {
        return std::make_shared<const JsonSchema>(std::move(index));
    });
}

} // namespace topicscope
