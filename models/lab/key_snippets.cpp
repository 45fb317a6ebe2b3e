#include "models/lab/key_snippets.h"

#include "models/formats/json.h"
#include "models/formats/json_path.h"
#include "models/lab/rekey.h"

namespace topicscope {
namespace {

/// One language's lines. Each takes its arguments as %1, %2 and so on.
struct SnippetLines {
    QString preamble;
    /// Takes the path.
    QString readField;
    /// Takes the header's name.
    QString readHeader;
    /// Takes the mark between the key and the field.
    QString join;
    QString replace;
    /// Takes the list of hot keys, the mark and the number of suffixes.
    QString salt;
};

const std::array<SnippetLines, 4> snippetLines{{
    {"// key is the current key, as a string. value is the record as a Jackson JsonNode.",
     "JsonNode node = value == null ? MissingNode.getInstance() : value.at(%1);\nString field = node.isValueNode() && "
     "!node.isNull() ? node.asText() : null;",
     "Header header = headers.lastHeader(%1);\nString field = header == null || header.value() == null\n    ? null : "
     "new String(header.value(), StandardCharsets.UTF_8);",
     "if (field != null) key = key == null ? field : key + \"%1\" + field;", "if (field != null) key = field;",
     "if (key != null && Set.of(%1).contains(key)) {\n    key += \"%2\" + ThreadLocalRandom.current().nextInt(%3);\n}"},
    {"# key is the current key, as a str. value is the record as a dict.",
     "try:\n    field = value%1\nexcept (LookupError, TypeError):\n    field = None\nif isinstance(field, (dict, "
     "list)):\n    field = None\n"
     "if field is not None and not isinstance(field, str):\n    field = json.dumps(field)",
     "field = dict(headers).get(%1)\nif isinstance(field, bytes):\n    field = field.decode()",
     "if field is not None:\n    key = field if key is None else key + \"%1\" + field",
     "if field is not None:\n    key = field", "if key in {%1}:\n    key += \"%2\" + str(random.randrange(%3))"},
    {"// key is the current key, as a string. headers is a map of strings.",
     "field, found := fieldOf(value) // Your code: the text at %1", "field, found := headers[%1]",
     "if found && key != \"\" {\n\tkey += \"%1\" + field\n} else if found {\n\tkey = field\n}",
     "if found {\n\tkey = field\n}",
     "if slices.Contains([]string{%1}, key) {\n\tkey += \"%2\" + strconv.Itoa(rand.IntN(%3))\n}"},
    {"// key is the current key, as a string. value is the record as an object.",
     "const found = value%1;\nconst field = typeof found === \"object\" ? null : found;",
     "const field = headers?.[%1];", "if (field != null) key = key == null ? String(field) : key + \"%1\" + field;",
     "if (field != null) key = String(field);",
     "if ([%1].includes(key)) {\n    key += \"%2\" + Math.floor(Math.random() * %3);\n}"},
}};

/// All four languages read a JSON string as it is meant.
QString stringLiteral(const QString& text)
{
    return toText(Json::string(text.toStdString()).compact());
}

QString pathIn(SnippetLanguage language, const QString& field)
{
    QString rest = field.mid(1);
    QString pointer;
    QString subscripts;
    for (const auto& step : takeJsonSteps(rest)) {
        const auto* name = std::get_if<std::string>(&step);
        const QString text = name ? toText(*name) : QString::number(std::get<int>(step));
        pointer += '/' + QString(text).replace('~', "~0").replace('/', "~1");
        subscripts +=
            QString(language == SnippetLanguage::JavaScript ? "?.[%1]" : "[%1]").arg(name ? stringLiteral(text) : text);
    }
    return language == SnippetLanguage::Java ? stringLiteral(pointer) : subscripts;
}

} // namespace

SnippetLanguage languageOf(const Partitioner& partitioner)
{
    const auto matches = [&](std::initializer_list<const char*> words) {
        return std::ranges::any_of(words, [&](const char* word) { return partitioner.id.contains(word); });
    };
    if (matches({"librdkafka", "python", "aiokafka", "pulsar-cpp"})) {
        return SnippetLanguage::Python;
    }
    if (matches({"sarama", "-go"})) {
        return SnippetLanguage::Go;
    }
    return matches({"kafkajs", "javascript"}) ? SnippetLanguage::JavaScript : SnippetLanguage::Java;
}

QString keySnippet(const KeyChoice& choice, SnippetLanguage language, bool inexactNumbers)
{
    const SnippetLines& forms = snippetLines[static_cast<size_t>(language)];
    const KeyPath path = KeyPath::parse(choice.keyBy).value_or(KeyPath());
    QStringList lines{forms.preamble};
    if (!path.field.isEmpty()) {
        lines.append(path.field.startsWith(headerPathPrefix)
                         ? forms.readHeader.arg(stringLiteral(path.field.mid(headerPathPrefix.size())))
                         : forms.readField.arg(pathIn(language, path.field)));
        if (inexactNumbers && !path.field.startsWith(headerPathPrefix)) {
            lines.append(forms.preamble.section(' ', 0, 0) +
                         " The lab uses a number exactly as written in the record: 10.50, not 10.5." +
                         (language == SnippetLanguage::JavaScript
                              ? " JSON.parse also rounds integers above 2^53, which merges keys: keep those as strings."
                              : ""));
        }
        lines.append(path.joined ? forms.join.arg(Rekeyer::joinMark) : forms.replace);
    }
    if (choice.salt > 0) {
        QStringList hot;
        for (const auto& key : choice.hotKeys) {
            hot.append(stringLiteral(QString::fromUtf8(key.value_or(QByteArray()))));
        }
        lines.append(forms.salt.arg(hot.join(", "), QString(Rekeyer::saltMark), QString::number(choice.salt)));
        if (std::ranges::any_of(choice.hotKeys,
                                [](const auto& key) { return key && !isPrintable(key->toStdString()); })) {
            lines.append(forms.preamble.section(' ', 0, 0) +
                         " The keys are binary: compare their bytes, and append the suffix to the bytes.");
        }
    }
    return lines.join('\n') + '\n';
}

} // namespace topicscope
