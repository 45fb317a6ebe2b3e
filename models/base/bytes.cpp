#include "models/base/bytes.h"

#include <QStringDecoder>

#include <algorithm>
#include <cctype>

namespace topicscope {
namespace {

QByteArray withoutSpaces(std::string_view text)
{
    return borrowed(text).simplified().replace(' ', QByteArrayView());
}

} // namespace

QString toText(std::string_view utf8)
{
    return QStringDecoder(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless |
                                                    QStringDecoder::Flag::ConvertInitialBom)(QByteArrayView(utf8));
}

bool isUtf8(std::string_view bytes)
{
    return QByteArrayView(bytes).isValidUtf8();
}

bool isPrintable(std::string_view bytes)
{
    const auto control = [](unsigned char byte) {
        return (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') || byte == 0x7f;
    };
    return std::ranges::none_of(bytes, control) && isUtf8(bytes);
}

std::string toHex(std::string_view bytes)
{
    return borrowed(bytes).toHex(' ').toStdString();
}

std::string toBase64(std::string_view bytes)
{
    return borrowed(bytes).toBase64().toStdString();
}

Result<std::string> fromHex(std::string_view text)
{
    QByteArray digits = withoutSpaces(text);
    digits.remove(0, digits.startsWith("0x") ? 2 : 0);
    if (digits.size() % 2 != 0 ||
        !std::ranges::all_of(digits, [](unsigned char digit) { return std::isxdigit(digit); })) {
        return invalid("Hex must be pairs of the digits 0 to 9 and a to f.");
    }
    return QByteArray::fromHex(digits).toStdString();
}

Result<std::string> fromBase64(std::string_view text)
{
    const auto decoded = QByteArray::fromBase64Encoding(withoutSpaces(text), QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded) {
        return invalid("That is not Base64.");
    }
    return (*decoded).toStdString();
}

std::optional<std::string> fromExactBase64(std::string_view text)
{
    const auto bytes = fromBase64(text);
    const std::string again = toBase64(bytes.value_or(""));
    return bytes && (again == text || again.substr(0, again.find('=')) == text) ? std::optional(*bytes) : std::nullopt;
}

QString hexDump(std::string_view bytes, size_t width)
{
    QString dump;
    for (size_t position = 0; position < bytes.size(); position += width) {
        std::string row(bytes.substr(position, width));
        dump += QString::asprintf("%04zx  %-*s ", position, static_cast<int>(3 * width), toHex(row).c_str());
        std::ranges::replace_if(row, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '.');
        dump += QString::fromStdString(row) + '\n';
    }
    return dump;
}

} // namespace topicscope
