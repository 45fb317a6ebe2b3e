#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/formats/json.h"
#include "models/messages/format_store.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QTest>

#include <random>

using namespace topicscope;
using namespace topicscope::test;

namespace {

/// order.avsc refers to a type that only a registry can supply, so a local copy has it inline.
QString localSchema(const QString& file)
{
    QByteArray text = contentOf(schemaFolder + file);
    return file == "order.avsc"
               ? scratchFile(file, text.replace(R"("Money")", contentOf(schemaFolder + QString("money.avsc"))))
               : schemaFolder + file;
}

std::shared_ptr<const Codec> codecFor(Format format, const QString& file = {}, const QString& message = {})
{
    return must(Codec::open({format, file.isEmpty() ? file : localSchema(file), message}));
}

QString shown(const Result<Decoded>& decoded)
{
    return decoded ? toText(decoded->text) : decoded.error().text();
}

QString refusal(const Codec& codec, std::string_view text)
{
    const auto bytes = codec.encode(text, std::nullopt, {});
    return bytes ? "accepted" : bytes.error().text();
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

private slots:
    void realSerializersAreReadAndMatched()
    {
        for (const Serialized& record : serializedRecords()) {
            const auto codec = codecFor(record.format, record.file);
            QCOMPARE(shown(codec->decode(record.bytes)), toText(must(Json::parse(record.json)).compact()));
            const std::string again = must(codec->encode(must(codec->decode(record.bytes)).text, record.bytes, {}));
            // Python's Avro pads a negative decimal with a byte that it does not need.
            if (record.json.find("-1.28") == std::string::npos) {
                QCOMPARE(toHex(again), toHex(record.bytes));
            }
            QCOMPARE(shown(codec->decode(again)), shown(codec->decode(record.bytes)));
        }
    }

    void bytesWithoutAFrameAreReadToo()
    {
        for (const Serialized& record : serializedRecords()) {
            const auto codec = codecFor(record.format, record.file, record.message);
            const std::string plain = must(codec->encode(must(codec->decode(record.bytes)).text, std::nullopt, {}));
            QVERIFY(plain.size() <= record.bytes.size() - 5);
            QCOMPARE(shown(codec->decode(plain)), shown(codec->decode(record.bytes)));
        }
    }

    void damagedBytesFailOrGiveValidJson()
    {
        std::mt19937 random(4);
        int failures = 0;
        for (const Serialized& record : serializedRecords()) {
            const auto codec = codecFor(record.format, record.file);
            for (int round = 0; round < 2000; ++round) {
                std::string bytes =
                    record.bytes.substr(0, round % 3 == 0 ? 1 + random() % record.bytes.size() : std::string::npos);
                bytes[random() % bytes.size()] = static_cast<char>(random());
                const auto decoded = codec->decode(bytes);
                failures += decoded ? 0 : 1;
                QVERIFY2(!decoded || Json::parse(decoded->text), toHex(bytes).c_str());
            }
        }
        QVERIFY(failures > 5000);
    }

    void aFewBytesCannotAskForEndlessOutput()
    {
        const auto nulls =
            must(Codec::open({Format::Avro, scratchFile("nulls.avsc", R"({"type": "array", "items": "null"})")}));
        VERIFY_HAS(shown(nulls->decode("\xfe\xff\xff\xff\xff\xff\x01")), "far larger");
        const auto chain = must(Codec::open(
            {Format::Avro,
             scratchFile("chain.avsc",
                         R"({"type": "record", "name": "N", "fields": [{"name": "n", "type": ["null", "N"]}]})")}));
        VERIFY_HAS(shown(chain->decode(std::string(100'000, '\2'))), "nested too deeply");
        VERIFY_HAS(Json::parse(std::string(100'000, '[') + std::string(100'000, ']')).error().summary, "nested deeper");
    }

    void aMisfitNamesItsField()
    {
        const auto order = codecFor(Format::Avro, "order.avsc");
        QCOMPARE(shown(order->decode(must(order->encode(R"({"id": 1, "total": {"amount": 2}})", std::nullopt, {})))),
                 R"({"id":1,"note":null,"total":{"amount":2.00,"currency":"EUR"},"tags":[]})");
        VERIFY_HAS(refusal(*order, R"({"total": {"amount": 2}})"), "$.id is missing");
        VERIFY_HAS(refusal(*order, R"({"id": 1, "total": {"amount": 2.005}})"), "$.total.amount must be a decimal");
        VERIFY_HAS(refusal(*order, R"({"id": 9223372036854775808, "total": {"amount": 2}})"), "$.id must be");
        VERIFY_HAS(refusal(*order, R"({"id": 1, "colour": 2})"), "$.colour is not a field");
        VERIFY_HAS(refusal(*codecFor(Format::Protobuf, "parcel.proto"), R"({"weight": 1})"), "weight");
        VERIFY_HAS(refusal(*codecFor(Format::JsonSchema, "payment.json"), R"({"id": 1, "amount": -1})"), "$.amount");
        VERIFY_HAS(must(codecFor(Format::JsonSchema, "payment.json")->inspect("{}")).warning, "id");
        VERIFY_HAS(must(codecFor(Format::Protobuf, "address.proto")->decode("\x10\x01")).warning,
                   "Fields that Address does not define");
        VERIFY_HAS(
            Codec::open({Format::Protobuf, scratchFile("bad.proto", "syntax = \"proto3\";\nmessage {")}).error().detail,
            "line 2");
    }

    void jsonSchemasOfEveryDraft()
    {
        // With single quotes, as moc misreads such text in raw strings.
        must(writeFile(scratchPath({}).section('/', 0, -2) + "/other.json",
                       quoted("{'type': 'object', '$defs': {'small': {'maximum': 3}}}")));
        const auto verdict = [&](const char* schema, const char* json) {
            const auto codec = Codec::open({Format::JsonSchema, scratchFile("schema.json", quoted(schema))});
            return codec ? refusal(**codec, quoted(json).toStdString()) : codec.error().text();
        };
        for (const auto& [schema, good, bad] : std::initializer_list<std::array<const char*, 3>>{
                 {"{'$ref': 'other.json'}", "{}", "1"},
                 {"{'items': {'$ref': 'other.json#/$defs/small'}}", "[3]", "[4]"},
                 {"{'type': 'array', 'items': {'$ref': '#'}}", "[[[]]]", "[[1]]"},
                 {"{'minimum': 0, 'exclusiveMinimum': true}", "1", "0"},
                 {"{'minimum': 0, 'exclusiveMinimum': false}", "0", "-1"},
                 {"{'dependentRequired': {'id': ['b']}}", "{'id': 1, 'b': 2}", "{'id': 1}"},
                 {"{'prefixItems': [{'const': 1}], 'items': {'const': 2}}", "[1, 2]", "[1, 1]"}}) {
            QCOMPARE(verdict(schema, good), "accepted");
            VERIFY_HAS(verdict(schema, bad), "does not fit");
        }
        for (const auto& [schema, cause] : {std::pair{"{'type': 'Object'}", "Object"},
                                            {"{'$ref': 'absent.json'}", "missing: absent.json"},
                                            {"{'$ref': '#/$defs/absent'}", "cannot be resolved"},
                                            {"{'anyOf': [{'$ref': '#'}]}", "form a cycle"}}) {
            VERIFY_HAS(verdict(schema, "1"), cause);
        }
    }

    void schemasAsPeopleSaveThem()
    {
        const auto opened = [](Format format, const QByteArray& text) {
            return must(Codec::open({format, scratchFile("saved.proto", text)}));
        };
        VERIFY_HAS(
            shown(opened(Format::Avro, R"({"type": "bytes", "logicalType": "decimal", "precision": 6.0, "scale": 2.0})")
                      ->decode("\x04\x04\xd2")),
            "12.34");
        VERIFY_HAS(
            shown(opened(Format::Protobuf, "// Note\rmessage M {\roptional int32 a = 1;\r}\r")->decode("\x08\x07")),
            "7");
    }

    void plainFormats()
    {
        using namespace std::string_literals;
        for (const auto& [format, bytes, text] : std::initializer_list<std::tuple<Format, std::string, std::string>>{
                 {Format::Int16, "\xff\xfe", "-2"},
                 {Format::Int32, "\0\0\0\7"s, "7"},
                 {Format::Int64, "\x7f\xff\xff\xff\xff\xff\xff\xff", "9223372036854775807"},
                 {Format::Hex, "\xff\0\x80"s, "ff 00 80"},
                 {Format::Base64, "\xff\0\x80"s, "/wCA"},
                 {Format::Uuid, "0123456789abcdef", "30313233-3435-3637-3839-616263646566"},
                 {Format::Json, " 1.10", " 1.10"}}) {
            QCOMPARE(must(Codec(format).decode(bytes)).text, text);
            QCOMPARE(must(Codec(format).encode(text, std::nullopt, {})), bytes);
            QVERIFY(!Codec(format).encode("?", std::nullopt, {}));
        }
        VERIFY_HAS(shown(Codec(Format::Int32).decode("abc")), "4 bytes, not 3");
        VERIFY_HAS(shown(Codec(Format::Text).decode("\xff")), "not UTF-8");
    }

    void jsonKeepsEveryToken()
    {
        const std::string json =
            "{\"z\":23958446825181076828,\"a\":[1.10,{},\"\\u00e9\\\",:\"],\"z\":73314510714175488}";
        QCOMPARE(indented(json), "{\n  \"z\": 23958446825181076828,\n  \"a\": [\n    1.10,\n    {},\n    "
                                 "\"\\u00e9\\\",:\"\n  ],\n  \"z\": 73314510714175488\n}");
        for (const char* bad :
             {"", "{", "1 2", "1,2", "1] [2", "[1,]", "01", "nul", R"({"a" 1})", "\"\n\"", "{'a':1}"}) {
            QVERIFY2(!Json::parse(bad), bad);
        }
    }

    void formatsAreRememberedPerTopic()
    {
        const QString path = scratchFile("formats.json", contentOf(SOURCE_DIR "/tests/samples/formats-v1.json"));
        must(FormatStore("other:9092", path).save("parcels", {.value = {Format::Hex}}));
        const TopicFormats sample{{Format::Int64},
                                  {Format::Protobuf, "/schemas/parcel.proto", "shop.Parcel", "parcel"}};
        QVERIFY(must(FormatStore("broker-1.example:9092", path).load())["parcels"] == sample);
        QCOMPARE(must(FormatStore("other:9092", path).load())["parcels"].value.format, Format::Hex);
        const auto second =
            must(FormatStore("broker-1.example:9092", SOURCE_DIR "/tests/samples/formats-v2.json").load());
        QVERIFY((second["counts"] == TopicFormats{{Format::Windowed}, {Format::MessagePack}}));
        QVERIFY((second["rows"] == TopicFormats{{Format::Cbor}, {Format::ConnectJson}}));
        QVERIFY((second["parcels"] == TopicFormats{{Format::RawProtobuf}, {Format::TopicSchema}}));
        const QString damaged = scratchFile("formats.json", "{");
        QVERIFY(!FormatStore("c", damaged).save("t", {}));
        QCOMPARE(contentOf(damaged), "{");
    }
};

QTEST_GUILESS_MAIN(FormatsTest)
#include "formats_test.moc"
