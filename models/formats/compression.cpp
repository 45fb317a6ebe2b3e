#include "models/formats/compression.h"

#include "models/base/owned.h"

#include <QScopeGuard>

#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

#include <array>

namespace topicscope {
namespace {

using Piece = std::array<char, 1 << 14>;

/// zlib chooses its framing by the size of its window.
int windowBitsOf(Compression kind)
{
    if (kind == Compression::Gzip) {
        return MAX_WBITS + 16;
    }
    return kind == Compression::Zlib ? MAX_WBITS : -MAX_WBITS;
}

z_stream streamOver(std::string_view bytes)
{
    return {.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(std::to_address(bytes.begin()))),
            .avail_in = static_cast<uInt>(bytes.size())};
}

// Each returns whether the data was whole, and stops once `out` is past the limit.

bool expandDeflate(Compression kind, std::string_view bytes, std::string& out)
{
    z_stream stream = streamOver(bytes);
    int status = inflateInit2(&stream, windowBitsOf(kind));
    const auto release = qScopeGuard([&stream] { inflateEnd(&stream); });
    for (Piece piece; status == Z_OK && out.size() <= limits::expandedBytes;) {
        stream.next_out = reinterpret_cast<Bytef*>(piece.data());
        stream.avail_out = piece.size();
        status = inflate(&stream, Z_NO_FLUSH);
        out.append(piece.data(), piece.size() - stream.avail_out);
        // Gzip data may consist of several members.
        if (status == Z_STREAM_END && stream.avail_in > 0 && kind == Compression::Gzip) {
            status = inflateReset(&stream);
        }
    }
    return status == Z_STREAM_END;
}

bool expandZstd(std::string_view bytes, std::string& out)
{
    thread_local const Owned<ZSTD_DCtx, ZSTD_freeDCtx> context(ZSTD_createDCtx());
    ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only);
    ZSTD_inBuffer input{std::to_address(bytes.begin()), bytes.size(), 0};
    for (Piece piece; out.size() <= limits::expandedBytes;) {
        ZSTD_outBuffer output{piece.data(), piece.size(), 0};
        const size_t wanted = ZSTD_decompressStream(context.get(), &output, &input);
        out.append(piece.data(), output.pos);
        if (ZSTD_isError(wanted) != 0 || (input.pos == input.size && (wanted == 0 || output.pos < output.size))) {
            return wanted == 0;
        }
    }
    return false;
}

bool expandSnappy(std::string_view bytes, std::string& out)
{
    size_t size = 0;
    return snappy::GetUncompressedLength(bytes.data(), bytes.size(), &size) && size <= limits::expandedBytes &&
           snappy::Uncompress(bytes.data(), bytes.size(), &out);
}

} // namespace

QString compressionName(Compression kind)
{
    return std::array{"gzip", "zstd", "zlib", "deflate", "Snappy"}.at(static_cast<size_t>(kind));
}

Result<std::string> expand(Compression kind, std::string_view bytes)
{
    std::string out;
    bool whole = false;
    if (kind == Compression::Zstd) {
        whole = expandZstd(bytes, out);
    } else {
        whole = kind == Compression::Snappy ? expandSnappy(bytes, out) : expandDeflate(kind, bytes, out);
    }
    if (out.size() > limits::expandedBytes) {
        return invalid(QString("The %1 data expands to more than the limit of %2 MiB.")
                           .arg(compressionName(kind))
                           .arg(limits::expandedBytes >> 20));
    }
    if (!whole) {
        return invalid(QString("The %1 data is damaged or cut short.").arg(compressionName(kind)));
    }
    return out;
}

std::string compress(Compression kind, std::string_view bytes)
{
    std::string out;
    if (kind == Compression::Snappy) {
        snappy::Compress(bytes.data(), bytes.size(), &out);
    } else if (kind == Compression::Zstd) {
        out.resize(ZSTD_compressBound(bytes.size()));
        out.resize(ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT));
    } else {
        constexpr int defaultMemoryLevel = 8;
        z_stream stream = streamOver(bytes);
        deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, windowBitsOf(kind), defaultMemoryLevel,
                     Z_DEFAULT_STRATEGY);
        out.resize(deflateBound(&stream, bytes.size()));
        stream.next_out = reinterpret_cast<Bytef*>(out.data());
        stream.avail_out = static_cast<uInt>(out.size());
        deflate(&stream, Z_FINISH);
        out.resize(stream.total_out);
        deflateEnd(&stream);
    }
    return out;
}

} // namespace topicscope
