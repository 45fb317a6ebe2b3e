#include "app/script/script_hashes.h"

#include "models/routing/hashes.h"

#include <QVariant>

#include <array>

namespace topicscope {
namespace {

struct NamedHash {
    const char* name;
    std::uint32_t (*function)(std::string_view);
};

constexpr auto hashes = std::to_array<NamedHash>({{"murmur2", hash::murmur2},
                                                  {"murmur3", hash::murmur3},
                                                  {"crc32", hash::crc32},
                                                  {"fnv1a", hash::fnv1a},
                                                  {"javaString", hash::javaString}});

} // namespace

QStringList ScriptHashes::names()
{
    QStringList names;
    for (const NamedHash& each : hashes) {
        names.append(each.name);
    }
    return names;
}

double ScriptHashes::of(int which, const QJSValue& input) const
{
    const QByteArray bytes = input.isString() ? input.toString().toUtf8() : input.toVariant().toByteArray();
    return hashes[static_cast<size_t>(which) % hashes.size()].function(
        std::string_view(bytes.constData(), bytes.size()));
}

} // namespace topicscope
