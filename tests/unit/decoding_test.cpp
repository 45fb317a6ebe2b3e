#include "models/base/bytes.h"
#include "models/formats/codec.h"
#include "models/formats/compression.h"
#include "models/formats/json.h"
#include "models/formats/schema_diff.h"
#include "models/messages/matcher.h"
#include "tests/support/programs.h"
#include "tests/support/registry.h"

#include <random>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

Result<std::shared_ptr<const Codec>> withSchema(Format format, const QByteArray& schema)
{
    return Codec::open({format, scratchFile(format == Format::Protobuf ? "s.proto" : "s.json", quoted(schema))});
}

std::string bytesOf(const char* hex)
{
    return must(fromHex(hex));
}

/// With single quotes.
QString shown(const Codec& codec, std::string_view bytes)
{
    const auto decoded = codec.decode(bytes);
    return decoded ? toText(decoded->text).replace('"', '\'') : decoded.error().text();
}

/// Hex without spaces, or the refusal.
QString written(const Codec& codec, const QString& text, Bytes original = {})
{
    const auto bytes = codec.encode(quoted(text.toUtf8()).toStdString(), original, {});
    return bytes ? toText(toHex(*bytes)).remove(' ') : bytes.error().text();
}

QString verdict(const QByteArray& schema, const QString& json)
{
    const auto codec = withSchema(Format::JsonSchema, schema);
    const auto sent = codec.and_then(
        [&](const auto& opened) { return opened->encode(quoted(json.toUtf8()).toStdString(), std::nullopt, {}); });
    return sent ? "valid" : sent.error().text();
}

/// What Python's msgpack and cbor2 make of one value, with bytes, a large number and a key that is no text.
constexpr const char* packed =
    "87a26964cf8000000000000001a16efda172cb3ff0000000000000a162c402ff00a174a54bc3b66c6ea16c92c0c3a16d810102";
constexpr const char* concise =
    "a76269641b8000000000000001616e226172fb3ff0000000000000616242ff006174654bc3b66c6e616c82f6f5616da10102";

} // namespace

class DecodingTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsShownIsWrittenBack_data()
    {
        QTest::addColumn<Format>("format");
        QTest::addColumn<QByteArray>("schema");
        QTest::addColumn<QString>("hex");
        QTest::addColumn<QString>("text");
        const auto row = [](const char* name, Format format, const QByteArray& schema, const QString& hex,
                            const QString& text) { QTest::newRow(name) << format << schema << hex << text; };
        const QByteArray twins = "[{'type':'record','name':'Opened','fields':[{'name':'account','type':'string'}]},"
                                 "{'type':'record','name':'Closed','fields':[{'name':'account','type':'string'}]}]";
        row("the first of two alike", Format::Avro, twins, "00046131", "{'Opened':{'account':'a1'}}");
        row("the second of two alike", Format::Avro, twins, "02046131", "{'Closed':{'account':'a1'}}");
        row("a plain optional", Format::Avro, "['null','string']", "020261", "'a'");
        row("text that is not UTF-8", Format::Avro, "{'type':'array','items':'string'}", "04026102ff00",
            "['a',{'$bytes':'/w=='}]");
        row("an enum's unknown symbol", Format::Avro, "{'type':'enum','name':'E','symbols':['A']}", "06",
            "{'$symbol':3}");
        row("Debezium's date", Format::Avro, "{'type':'int','connect.name':'io.debezium.time.Date'}", "8cb502",
            "'2024-02-29'");
        row("Connect's decimal", Format::Avro,
            "{'type':'bytes','connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2'}"
            "}",
            "043039", "123.45");
        row("a decimal beyond its precision", Format::Avro,
            "{'type':'bytes','logicalType':'decimal','precision':4,'scale':2}", "043039", "{'$decimal':123.45}");
        row("Connect's decimal with a negative scale", Format::Avro,
            "{'type':'bytes','logicalType':'decimal','connect.name':'org.apache.kafka.connect.data.Decimal',"
            "'connect.parameters':{'scale':'-2'}}",
            "0205", "5e2");
        row("a Struct that is no message", Format::Protobuf,
            "syntax='proto3'; import 'google/protobuf/struct.proto'; message M { google.protobuf.Struct s=1; }",
            "0a01ff", "{'s':{'$fields':{'$bytes':'/w=='}}}");
        const QByteArray withMap = "syntax='proto3'; message M { map<string,string> m=1; }";
        row("a damaged entry", Format::Protobuf, withMap, "0a01ff", "{'m':{'$entry':{'$bytes':'/w=='}}}");
        row("an entry of another type", Format::Protobuf, withMap, "0a021007", "{'m':{'$entry':{'$bytes':'EAc='}}}");
        row("a key named like the mark", Format::Protobuf, withMap, "0a0b0a0624656e747279120161",
            "{'m':{'$bytes:JGVudHJ5':'a'}}");
        row("names that differ by underscores", Format::Protobuf,
            "syntax='proto3'; message M { int32 user_id=1; int32 userId=2; int32 __userid=3; }", "080110021803",
            "{'user_id':1,'userId':2,'__userid':3}");
        row("an extension", Format::Protobuf,
            "syntax='proto2'; message M { optional int32 a=1; extensions 100 to 199; } extend M { optional int32 "
            "b=100; }",
            "0801a00607", "{'a':1,'[b]':7}");
        row("a Timestamp out of range", Format::Protobuf,
            "syntax='proto3'; import 'google/protobuf/timestamp.proto'; message M { int32 a=1; "
            "google.protobuf.Timestamp t=2; }",
            "080112070880d095ffbc31", "{'a':1,'t':{'$fields':{'seconds':'1700000000000','nanos':0}}}");
        row("an unknown field", Format::Protobuf, "syntax='proto3'; message M { int32 a=1; }", "08011007",
            "{'a':1,'$unknown':{'2':7}}");
        const QString value = "{'id':9223372036854775809,'n':-3,'r':1.0,'b':{'$bytes':'/wA='},'t':'Köln',"
                              "'l':[null,true],'m':{'$map':[[1,2]]}}";
        row("MessagePack", Format::MessagePack, {}, packed, value);
        row("CBOR", Format::Cbor, {}, concise, value);
        row("a MessagePack extension", Format::MessagePack, {}, "d5056162", "{'$ext':[5,'YWI=']}");
        row("a CBOR tag", Format::Cbor, {}, "d903e86178", "{'$tag':[1000,'x']}");
        row("Protobuf without a schema", Format::RawProtobuf, {}, "0a044f736c6f10071a020801",
            "{'1':'Oslo','2':7,'3':{'1':1}}");
        row("a windowed key", Format::Windowed, {}, "616c6963650000019e7044d620",
            "{'key':'alice','window_start':1780000020000}");
    }

    void whatIsShownIsWrittenBack()
    {
        QFETCH(const Format, format);
        QFETCH(const QByteArray, schema);
        QFETCH(const QString, hex);
        const auto codec = must(schema.isEmpty() ? Codec::open({format}) : withSchema(format, schema));
        const std::string bytes = bytesOf(qPrintable(hex));
        QTEST(shown(*codec, bytes), "text");
        QCOMPARE(written(*codec, shown(*codec, bytes)), hex);

        std::minstd_rand random(15);
        for (int round = 0; round < 1000; ++round) {
            std::string damaged = bytes.substr(0, round % 3 == 0 ? 1 + random() % bytes.size() : std::string::npos);
            damaged[random() % damaged.size()] = static_cast<char>(random());
            const auto decoded = codec->decode(damaged);
            QVERIFY2(!decoded || Json::parse(decoded->text), toHex(damaged).c_str());
        }
    }

    void anEncoderRefusesToChangeAValue()
    {
        const auto refusal = [](Format format, const char* schema, const char* text) {
            return written(*must(withSchema(format, schema)), text);
        };
        VERIFY_HAS(refusal(Format::Avro, "['string',{'type':'enum','name':'E','symbols':['A']}]", "'A'"), "E");
        VERIFY_HAS(refusal(Format::Avro, "'float'", "16777217"), "does not fit");
        VERIFY_HAS(refusal(Format::Avro, "'int'", "1.5"), "does not fit");
        VERIFY_HAS(refusal(Format::Protobuf, "message M { optional float a=1; }", "{'a':16777217}"), "does not fit");
        VERIFY_HAS(refusal(Format::Protobuf, "message M { optional int32 a=1; }", "{'a':1,'a':2}"), "does not fit");
        for (const char* words : {"'hello'", "'hello world'", "'hi'"}) {
            VERIFY_HAS(refusal(Format::Avro, "['null','bytes']", words), "does not fit");
            VERIFY_HAS(
                refusal(Format::Protobuf, "message M { optional bytes a=1; }", "{'a':" + QByteArray(words) + '}'),
                "Base64");
        }
        VERIFY_HAS(
            refusal(Format::Avro, "['null',{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}]", "1.001"),
            "2 digits after the point");
        QCOMPARE(refusal(Format::Avro, "['float','long']", "16777217"), "0282808010");
    }

    void avroInEveryFraming()
    {
        const auto codec = must(withSchema(Format::Avro, orderSchema));
        for (const char* prefix :
             {"c301067f3ced349bb97a", "0300000102030405060708090a0b0c0d0e0f", "000000000000000005", "0000000005"}) {
            const std::string bytes = bytesOf(prefix) + "\6o-1\16";
            QCOMPARE(shown(*codec, bytes), "{'id':'o-1','amount':7}");
            QCOMPARE(written(*codec, "{'id':'o-1','amount':8}", bytes), prefix + QString("066f2d3110"));
        }
        VERIFY_HAS(must(codec->decode(bytesOf("c3010000000000000000066f2d310e"))).warning, "fingerprint");
        // Written by fastavro, with deflate. It brings its own schema.
        const std::string container = must(fromBase64("T2JqAQQUYXZyby5jb2RlYw5kZWZsYXRlFmF2cm8uc2NoZW1h6AF7InR5cGUiOiAi"
                                                      "cmVjb3JkIiwgIm5hbWUiOiAiT3JkZXIiLCAiZmllbGRz"
                                                      "IjogW3sibmFtZSI6ICJpZCIsICJ0eXBlIjogInN0cmluZyJ9LCB7Im5hbWUiOiAi"
                                                      "YW1vdW50IiwgInR5cGUiOiAiaW50In1dfQBzc3Nzc3Nz"
                                                      "c3Nzc3Nzc3NzBBBjSmRiSmIBAHNzc3Nzc3Nzc3Nzc3Nzc3M="));
        QCOMPARE(shown(Codec(Format::Auto), container), "[{'id':'a','amount':1},{'id':'b','amount':2}]");
    }

    void bytesThatFitWithAndWithoutAnIdAreToldOf()
    {
        const auto codec =
            must(withSchema(Format::Avro, "{'type':'record','name':'R','fields':[{'name':'a','type':'int'},"
                                          "{'name':'b','type':'int'},{'name':'c','type':'int'},{'name':'d','type':'int'"
                                          "},{'name':'s','type':'string'}]}"));
        const std::string bytes = bytesOf("000000000a0204060800");
        QCOMPARE(shown(*codec, bytes), "{'a':1,'b':2,'c':3,'d':4,'s':''}");
        VERIFY_HAS(must(codec->decode(bytes)).warning, "may be part of the value");
    }

    void confluentsHeaderComesBeforeApicurios()
    {
        const std::string confluent = bytesOf("0000000001");
        const std::string apicurio = bytesOf("0000000000000002");
        const std::vector<HeaderView> headers{{"__value_schema_id", confluent}, {"apicurio.value.globalId", apicurio}};
        QCOMPARE(Framing::find("x", Part::Value, headers).id->number, 1);
        QCOMPARE(Framing::find("x", Part::Value, std::span(headers).last(1)).id->number, 2);
    }

    void onlyTheOptionMakesMapEntriesCount()
    {
        const auto schema =
            must(Schema::compile({Schema::Type::Protobuf, "message A { map<string,string> m=1; optional string "
                                                          "sitemap_entry=2; message B {} } // option map_entry"}));
        QCOMPARE(must(schema->findMessage("B")), (Schema::MessagePath{0, 0}));
    }

    void halfAnEmojiLeavesJsonReadable()
    {
        const QString cut = "{'a':'\\ud83d','b':'\\ud83d\\ude00 \\\\ud83d \\uDE00'}";
        const std::string bytes = quoted(cut.toUtf8()).toStdString();
        QCOMPARE(shown(Codec(Format::Json), bytes), cut);
        QCOMPARE(must(Codec(Format::Json).encode(bytes, std::nullopt, {})), bytes);
        QCOMPARE(verdict("{'required':['a']}", cut), "valid");
        // Avro's string would get another character.
        VERIFY_HAS(written(*must(withSchema(Format::Avro, "'string'")), "'\\ud83d'"), "not JSON");
    }

    void aRegisteredJsonSchemaNeverHidesItsRecords()
    {
        const auto schema =
            must(Schema::compileRegistered({Schema::Type::Json, quoted("{'type':'any'}").toStdString()}));
        const Decoded decoded = must(schema->decode("[1]", {}));
        QCOMPARE(decoded.text, "[1]");
        VERIFY_HAS(decoded.remark, "not checked: the whole schema");
    }

    void oneRecordHasOneBudgetOfValues()
    {
        std::string chunks;
        for (int chunk = 0; chunk < 2; ++chunk) {
            chunks += bytesOf("0a8080c001") + std::string(3 << 20, '\0');
        }
        VERIFY_HAS(shown(*must(withSchema(Format::Protobuf, "message M { repeated int32 a=1; }")), chunks),
                   "too many values");
        const QByteArray refusals = "{'items':{'anyOf':[" + QByteArray("false,").repeated(100'000) + "true]}}";
        VERIFY_HAS(verdict(refusals, '[' + QString("0,").repeated(100'000) + "0]"), "too complex");
        QByteArray patterns = "{'allOf':[true";
        for (int number = 0; number < 4000; ++number) {
            patterns += ",{'pattern':'\\\\pL{300}" + QByteArray::number(number) + "'}";
        }
        VERIFY_HAS(must(must(withSchema(Format::JsonSchema, patterns + "]}"))->decode("1")).remark, "not checked");
    }

    void aCompressedValueIsOpenedAndStaysCompressed()
    {
        const Codec automatic(Format::Auto);
        const std::string zstd = bytesOf("28b52ffd2014a100007b226f72646572223a226e6565646c652d32227d");
        QCOMPARE(shown(automatic, zstd), "{'order':'needle-2'}");
        const std::string gzip = mustRun("sh", {"-c", "printf 7 | gzip | base64"}).out.trimmed().toStdString();
        const std::string edited = must(Codec(Format::Json).encode("8", must(fromBase64(gzip)), {}));
        QCOMPARE(mustRun("gunzip", {}, QByteArray::fromStdString(edited)).out, "8");
        const std::string bomb = compress(Compression::Zstd, std::string(limits::expandedBytes + 1, 'x'));
        VERIFY_HAS(shown(Codec(Format::Json), bomb), "64 MiB");
    }

    void connectsJsonShowsDecimalsAndDates()
    {
        const std::string record =
            quoted(
                "{'schema':{'type':'struct','fields':[{'type':'bytes','name':'org.apache.kafka.connect.data.Decimal',"
                "'parameters':{'scale':'2'},'field':'price'},{'type':'int32','name':'io.debezium.time.Date',"
                "'field':'day'}]},'payload':{'price':'MDk=','day':19782}}")
                .toStdString();
        const Codec codec(Format::ConnectJson);
        QCOMPARE(shown(codec, record), "{'price':123.45,'day':'2024-02-29'}");
        QCOMPARE(must(codec.encode(must(codec.decode(record)).text, record, {})), record);
    }

    void deepSchemasAreRefusedAtTheLimit()
    {
        const auto nested = [](int depth) {
            return QByteArray("message M {").repeated(depth) + QByteArray(depth, '}');
        };
        VERIFY_OK(withSchema(Format::Protobuf, nested(31)));
        VERIFY_HAS(withSchema(Format::Protobuf, nested(20'000)).error().text(), "limit");
        const QByteArray option = "option (o) = " + QByteArray("{a:").repeated(20'000) + QByteArray(20'000, '}') + ';';
        VERIFY_HAS(withSchema(Format::Protobuf, option).error().text(), "limit");
        const QByteArray arrays = QByteArray("{'type':'array','items':").repeated(20'000) + QByteArray(20'000, '}');
        VERIFY_HAS(withSchema(Format::Avro, arrays).error().text(), "nested deeper");
        VERIFY_HAS(shown(Codec(Format::Cbor), std::string(100'000, '\x81')), "limits of nesting");
        VERIFY_HAS(shown(Codec(Format::MessagePack), "\xdd\xff\xff\xff\xff"), "MessagePack");
    }

    /// Each would take longer than the test may run, if the time were exponential.
    void validationTakesBoundedTime()
    {
        VERIFY_HAS(verdict("{'pattern':'^([A-Za-z]+ ?)*$'}", '\'' + QString(100'000, 'a') + ".'"), "pattern");
        QByteArray doubled = "{'$ref':'#/$defs/d0','$defs':{";
        for (int level = 0; level < 60; ++level) {
            doubled += QString("'d%1':{'allOf':[{'$ref':'#/$defs/d%2'},{'$ref':'#/$defs/d%2'}]},")
                           .arg(level)
                           .arg(level + 1)
                           .toUtf8();
        }
        doubled += "'d60':{'type':'integer'}}}";
        QCOMPARE(verdict(doubled, "1"), "valid");
        VERIFY_HAS(verdict(doubled, "'x'"), "integer");
    }

    void jsonSchemaCountsAsItsSpecificationDoes()
    {
        for (const auto& [schema, good, bad] : std::initializer_list<std::array<const char*, 3>>{
                 {"{'pattern':'^\\\\p{L}+$'}", "'Köln'", "'K2'"},
                 {"{'pattern':'^.{1,3}$'}", "'äöü'", "'äöüß'"},
                 {"{'maxLength':1}", "'😀'", "'ab'"},
                 {"{'type':'integer'}", "1.0", "1.5"},
                 {"{'multipleOf':0.01}", "19.99", "0.001"},
                 {"{'uniqueItems':true}", "[1,'1']", "[1,1.0]"},
                 {"{'$ref':'#a','$defs':{'a':{'$dynamicAnchor':'a','maximum':3}}}", "3", "4"},
                 {"{'$ref':'small','$defs':{'a':{'$id':'small','maximum':3}}}", "3", "4"}}) {
            QCOMPARE(verdict(schema, good), "valid");
            VERIFY_HAS(verdict(schema, bad), "does not fit");
        }
        const QByteArray lookahead = "{'pattern':'^(?!x)'}";
        QCOMPARE(verdict(lookahead, "'x'"), "valid");
        const Decoded decoded = must(must(withSchema(Format::JsonSchema, lookahead))->inspect("\"x\""));
        VERIFY_HAS(decoded.remark + decoded.warning, "not checked");
    }

    void aUuidStartsValidAndAnInvalidOneIsToldOf()
    {
        const auto codec = must(withSchema(Format::Avro, "{'type':'string','logicalType':'uuid'}"));
        const auto again = [&](const std::string& text) {
            return must(codec->decode(must(codec->encode(text, std::nullopt, {}))));
        };
        QVERIFY(!again(must(codec->skeleton({})).text).breaksRule);
        QVERIFY(again("\"nope\"").breaksRule);
    }

    void aDiffIsAsShortAsThatOfDiff()
    {
        std::minstd_rand random(15);
        const auto lines = [&] {
            QStringList made(static_cast<qsizetype>(1 + random() % 12));
            std::ranges::generate(made, [&] { return QString(QChar::fromLatin1("abc"[random() % 3])); });
            return made;
        };
        for (int round = 0; round < 100; ++round) {
            const std::array sides{lines().join('\n') + '\n', lines().join('\n') + '\n'};
            const QString diff =
                must(diffSchemas({.text = sides[0].toStdString()}, {.text = sides[1].toStdString()})).join('\n') + '\n';
            const auto side = [&](const QString& dropped) {
                return QString(diff).remove(QRegularExpression(dropped + ".\n|[-+ ]"));
            };
            QCOMPARE(side("\\+"), sides[0]);
            QCOMPARE(side("-"), sides[1]);
            const QString theirs =
                run("diff", {"--minimal", scratchFile("a", sides[0].toUtf8()), scratchFile("b", sides[1].toUtf8())})
                    .out;
            QCOMPARE(diff.count('+') + diff.count('-'), theirs.count('<') + theirs.count('>'));
        }
    }

    void timesAreComparedAsInstants()
    {
        const std::string value = quoted("{'at':'2024-03-01T01:02:03.500Z','bare':'2024-03-01T01:02:03.000','oslo':'"
                                         "2024-03-01T02:00:00+01:00','n':'20'}")
                                      .toStdString();
        for (const auto& [condition, holds] : {std::pair{"$.at > '2024-03-01T02:00:00+01:00'", true},
                                               {"$.at == '2024-03-01T01:02:03.5+00:00'", true},
                                               {"$.at > '2024-03-01T01:02:03Z'", true},
                                               {"$.at < '2024-03-01 05:00'", true},
                                               {"$.bare == '2024-03-01T01:02:03'", true},
                                               {"$.bare >= '2024-03-01T02:02:03+01:00'", true},
                                               {"$.bare >= '2024-03-01 02:00'", false},
                                               {"$.oslo == '2024-03-01 02:00'", true},
                                               {"$.n > '100'", false},
                                               {"$.n == '020'", false},
                                               {"$.at > '2024-03-01T01:02:03.500001Z'", false}}) {
            QCOMPARE(
                must(Matcher::compile({.where = condition})).test({.value = value}, must(Codecs::open({}))).matches,
                holds);
        }
    }

    void aKeyInAnotherEncodingIsUnreadableButANumberIsNot()
    {
        const Matcher matcher = must(Matcher::compile({.text = "Jürgen"}));
        const Codecs automatic = must(Codecs::open({}));
        QVERIFY(matcher.test({.key = "J\xfcrgen", .value = "v"}, automatic).unsearchable);
        QVERIFY(!matcher.test({.key = "\1\2\3\xfc", .value = "v"}, automatic).unsearchable);
    }

    void aSearchSeesThroughEscapes()
    {
        const Codecs automatic = must(Codecs::open({}));
        const Codecs avro{automatic.key, must(withSchema(Format::Avro, orderSchema))};
        for (const auto& [text, value, codecs] : std::initializer_list<std::tuple<QString, std::string, Codecs>>{
                 {"Köln", "{\"a\":\"K\\u00F6ln\"}", automatic},
                 {"😀", "[\"\\ud83d\\ude00\"]", automatic},
                 {"a/b", "[\"a\\/b\"]", automatic},
                 {"say \"hi\"", "[\"say \\\"hi\\\"\"]", automatic},
                 {"Köln", "{\"inner\":\"{\\\"a\\\":\\\"K\\\\u00f6ln\\\"}\"}", automatic},
                 {"C:\\x", "\10C:\\x\2", avro}}) {
            for (const Query& query : {Query{.text = text}, Query{.text = text.toUpper(), .ignoreCase = true},
                                       Query{.regex = "\\Q" + text + "\\E"}}) {
                QVERIFY2(must(Matcher::compile(query)).test({.value = value}, codecs).matches, value.c_str());
                QVERIFY(!must(Matcher::compile(query)).test({.value = "\0\2"s}, codecs).matches);
            }
        }
    }
};

QTEST_GUILESS_MAIN(DecodingTest)
#include "decoding_test.moc"
