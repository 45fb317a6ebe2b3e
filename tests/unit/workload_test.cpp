#include "models/lab/key_lists.h"
#include "tests/support/programs.h"

#include <QStringEncoder>
#include <QTest>
#include <QUuid>

using namespace topicscope;
using namespace topicscope::test;

namespace {

/// Each record's key, or else the error.
QByteArrayList keysOf(const Workload& workload)
{
    const auto stream = generateKeys(workload);
    if (!stream) {
        return {stream.error().text().toUtf8()};
    }
    QByteArrayList keys;
    for (const std::uint32_t index : (*stream)->records()) {
        keys.append(QByteArrayView((*stream)->key(index).value_or("<null>")).toByteArray());
    }
    return keys;
}

Workload csv(const QByteArray& content, const QString& column = "key")
{
    return {.pattern = KeyPattern::CsvColumn, .file = scratchFile("keys.csv", content), .column = column};
}

} // namespace

class WorkloadTest : public QObject {
    Q_OBJECT

private slots:
    void patternsGiveTheirKeys()
    {
        QCOMPARE(keysOf({.pattern = KeyPattern::None, .records = 2}), QByteArrayList(2, "<null>"));
        QCOMPARE(keysOf({.pattern = KeyPattern::Sequential, .records = 3}), (QByteArrayList{"1", "2", "3"}));
        QCOMPARE(keysOf({.pattern = KeyPattern::Template, .distinctKeys = 2, .records = 3}),
                 (QByteArrayList{"user-1", "user-2", "user-1"}));
        QCOMPARE(QUuid::fromString(QString(keysOf({.pattern = KeyPattern::Uuid, .records = 1})[0])).version(),
                 QUuid::Random);

        // With the exponent 1 and three keys, the shares are 6, 3 and 2 elevenths.
        const auto zipf = keysOf({.distinctKeys = 3, .zipfExponent = 1, .records = 110'000});
        QVERIFY(std::abs(zipf.count("user-1") - 60'000) < 600);
        QVERIFY(std::abs(zipf.count("user-3") - 20'000) < 600);
    }

    void encodingsAreThoseOfTheSerializers()
    {
        const auto hexOf = [](const QString& text, KeyEncoding encoding) {
            return keysOf({.pattern = KeyPattern::Pasted, .encoding = encoding, .pasted = text})[0];
        };
        QCOMPARE(hexOf("1", KeyEncoding::Int32).toHex(), "00000001");
        QCOMPARE(hexOf("-2", KeyEncoding::Int64).toHex(), "fffffffffffffffe");
        QCOMPARE(hexOf("0xFF 00", KeyEncoding::Hex).toHex(), "ff00");
        VERIFY_HAS(hexOf("1\n2147483648", KeyEncoding::Int32), "Line 2: \"2147483648\" is not a 32-bit integer");
        VERIFY_HAS(hexOf("abc", KeyEncoding::Hex), "is not hex");
    }

    void onlyTheMarkAndLineEndingsAreDropped()
    {
        const QByteArrayList expected{" a ", "é\t", "\"c\""};
        const QString text = " a \né\t\n\n\"c\"";
        const QByteArray utf16 = QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(text);
        for (const QByteArray& content : {text.toUtf8(), "\xEF\xBB\xBF" + text.toUtf8().replace('\n', "\r\n") + "\r\n",
                                          text.toUtf8().replace('\n', '\r'), utf16}) {
            QCOMPARE(keysOf({.pattern = KeyPattern::TextFile, .file = scratchFile("keys", content)}), expected);
        }
        VERIFY_HAS(keysOf({.pattern = KeyPattern::TextFile, .file = scratchFile("keys", "a\n\xE9t")})[0],
                   "Line 2 is not UTF-8");
    }

    void csvReadsTheSameHoweverItWasSaved()
    {
        const QByteArrayList expected{"a, b", " c"};
        for (const char* content : {"id,key\n1,\"a, b\"\n2, c\n", "\xEF\xBB\xBFKEY;id\r\na, b;1\r\n c;2",
                                    "Export of today\n\nid\t Key \n1\ta, b\n\t\n2\t c\n\n",
                                    "sep=;\nid;key\n1;a, b\n;\n2; c\n", "key\n\"a, b\"\n c\n"}) {
            QCOMPARE(keysOf(csv(content)), expected);
        }
        QCOMPARE(keysOf(csv("1,x\n2,y\n", "2")), (QByteArrayList{"x", "y"}));
    }

    void ambiguousCsvNamesItsCause()
    {
        VERIFY_HAS(keysOf(csv("id,name\n1,a\n"))[0], "The header seems to be: id, name");
        VERIFY_HAS(keysOf(csv("key,Key\n1,a\n"))[0], "Several columns");
        VERIFY_HAS(keysOf(csv("id,key\n1,a\n2,b,c\n"))[0], "Line 3 has 3 cells");
        VERIFY_HAS(keysOf(csv("id,key\n1,\"a\n2,b\n"))[0], "Line 2 has a stray or unclosed quote");
    }

    void limitsAreRefused()
    {
        VERIFY_HAS(keysOf({.pattern = KeyPattern::Pasted, .pasted = QString(limits::keyBytes + 1, 'k')})[0],
                   "longer than 1 MiB");
        VERIFY_HAS(
            keysOf({.pattern = KeyPattern::Pasted, .pasted = QString("k\n").repeated(limits::workloadRecords + 1)})[0],
            "more than 5,000,000 keys");
    }
};

QTEST_GUILESS_MAIN(WorkloadTest)
#include "workload_test.moc"
