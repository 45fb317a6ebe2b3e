#include "models/messages/exporter.h"
#include "tests/support/programs.h"

#include <QRegularExpression>
#include <QStringEncoder>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

Result<std::vector<Draft>> draftsOf(const RecordFile& file)
{
    std::vector<Draft> drafts;
    return file
        .read([&](Draft& draft, double) -> Result<> {
            drafts.push_back(draft);
            return {};
        })
        .map([&](const QStringList&) { return drafts; });
}

Result<std::vector<Draft>> draftsOf(FileFormat format, const QByteArray& content, const QString& separator = {})
{
    return draftsOf({scratchFile("records", content), format, separator});
}

const std::vector<Draft> sample{
    {"=1+1", "größer\n\"x\"", {{"a", "1"}, {"a", std::nullopt}, {"e", ""}}, 1'700'000'000'123, 2},
    {std::nullopt, "\xff\0\x80"s, {{"n", "\xff"}}, noTimestamp, 2},
    {"", std::nullopt, {}, 5, 0}};

} // namespace

class RecordFilesTest : public QObject {
    Q_OBJECT

private slots:
    void versionOneIsReadAndWritten()
    {
        for (const char* name : {"records-v1.jsonl", "records-v1.csv"}) {
            const QString path = SOURCE_DIR "/tests/samples/" + QString(name);
            const FileFormat format = RecordFile::guessFormat(path);
            QVERIFY(must(draftsOf({path, format})) == sample);

            const QString written = scratchPath(name);
            Exporter exporter(written, format);
            for (int offset = 0; const Draft& draft : sample) {
                must(exporter.add(
                    "t", {*draft.partition, offset++, *draft.timestamp, draft.key, draft.value, viewsOf(draft.headers)},
                    must(Codecs::open({}))));
            }
            QVERIFY(!QFile::exists(written));
            must(exporter.commit());
            QCOMPARE(contentOf(written), contentOf(path));
        }
    }

    void formulasStayTextAndComeBack()
    {
        for (const std::string text : {"=cmd", "+1", "-1", "@a", "\tx", "'=kept", "+\x01"}) {
            const QString path = scratchPath("formula.csv");
            Exporter exporter(path, FileFormat::Csv);
            must(exporter.add("-topic", {.key = text, .value = text}, must(Codecs::open({}))));
            must(exporter.commit());
            QVERIFY(!QString(contentOf(path)).contains(QRegularExpression("(^|,|\n)\"?[-=+@\t]")));
            QCOMPARE(*must(draftsOf({path, FileFormat::Csv})).front().value, text);
        }
    }

    void filesAsPeopleSaveThem()
    {
        const std::vector<Draft> expected{{"k1", "a, b"}, {"k2", "ü"}};
        const QByteArray wide = QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(
            QString("key\tvalue\r\nk1\ta, b\r\nk2\tü\r\n"));
        for (const QByteArray& csv :
             {QByteArray("key,value\nk1,\"a, b\"\nk2,ü"),
              QByteArray("\xEF\xBB\xBFOrders\r\n\r\n Value ;KEY\r\na, b;k1\r\n;\r\nü;k2\r\n"), wide}) {
            QVERIFY2(must(draftsOf(FileFormat::Csv, csv)) == expected, csv);
        }
        for (const char* lines : {"k1:a, b\nk2:ü", "\xEF\xBB\xBFk1:a, b\r\n\r\nk2:ü\r\n", "k1:a, b\rk2:ü\r"}) {
            QVERIFY2(must(draftsOf(FileFormat::Lines, lines, ":")) == expected, lines);
        }
        QVERIFY(must(draftsOf(FileFormat::JsonLines, "\xEF\xBB\xBF{\"Key\": \"k1\", \"value\": \"a, b\"}\r\n "
                                                     "\r\n{\"value\": \"\\u00fc\", \"key\": \"k2\"}")) == expected);
        const Draft handwritten{std::nullopt, R"({"n":23958446825181076828})", {{"a", "1"}}};
        QVERIFY(
            must(draftsOf(FileFormat::JsonLines, R"({"value": {"n": 23958446825181076828}, "headers": {"a": "1"}})"))
                .front() == handwritten);
    }

    void lineEndingsAcrossBlocks()
    {
        const auto drafts =
            must(draftsOf(FileFormat::JsonLines, QByteArray("{\"value\":\"ab\"}\r\n").repeated(50'000).prepend(' ')));
        QCOMPARE(drafts.size(), 50'000);
        VERIFY_HAS(
            draftsOf(FileFormat::JsonLines, QByteArray("{\"value\":\"ab\"}\r\n").repeated(50'000).prepend(' ') + "x")
                .error()
                .summary,
            "Line 50001:");
    }

    void errorsNameTheirLine()
    {
        for (const auto& [format, content, message] :
             std::initializer_list<std::tuple<FileFormat, const char*, const char*>>{
                 {FileFormat::JsonLines, "{\"value\":1}\n\n{\"value\":", "Line 3: That is not JSON"},
                 {FileFormat::JsonLines, R"({"payload":"x"})", "Line 1: \"value\" is missing"},
                 {FileFormat::JsonLines, R"({"value":"x","ts":1})", "\"ts\" is unknown"},
                 {FileFormat::JsonLines, R"({"value_base64":"!"})", "not Base64"},
                 {FileFormat::JsonLines, R"({"version":2,"value":"x"})", "newer Topicscope"},
                 {FileFormat::Csv, "key,value\n\"a\nb\",1\nc,\"2", "Line 4 has a stray or unclosed quote"},
                 {FileFormat::Csv, "key,value\na,1,2", "Line 2 has 3 cells"},
                 {FileFormat::Csv, "key,value\na,gr\xf6\xdf", "Line 2: It is not UTF-8"},
                 {FileFormat::Csv, "value,timestamp\na,01/02/2024", "Line 2: '01/02/2024' is not a time"},
                 {FileFormat::Csv, "id,amount\n1,2", "No column is named 'value'"},
                 {FileFormat::Lines, "a:1\nb", "Line 2: The line has no key separator"}}) {
            const auto drafts = draftsOf(format, content, ":");
            QVERIFY2(!drafts, content);
            VERIFY_HAS(drafts.error().text(), message);
        }
    }
};

QTEST_GUILESS_MAIN(RecordFilesTest)
#include "record_files_test.moc"
