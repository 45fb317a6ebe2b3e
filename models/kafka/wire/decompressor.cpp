#include "models/kafka/wire/decompressor.h"

#include "models/base/owned.h"
#include "models/kafka/wire/encoding.h"

#include <lz4frame.h>
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

namespace topicscope::kafka::wire {
namespace {

Failure notExpandable(const char* codec, const QString& reason)
{
    return fail(ErrorKind::Storage, QString("Its %1 data cannot be decompressed (%2).").arg(codec, reason));
}

/// A codec whose payload is one or more frames, and whose library expands a frame step by step.
class FramedDecompressor : public Decompressor {
public:
    void start(std::string_view payload) final
    {
        m_rest = payload;
        m_betweenFrames = false;
        reset();
    }

    Result<size_t> read(std::span<char> room) final
    {
        while (!m_rest.empty() || !m_betweenFrames) {
            const auto step = expand(m_rest, room);
            if (!step) {
                return Failure(step.error());
            }
            m_rest.remove_prefix(step->consumed);
            m_betweenFrames = step->frameEnded;
            if (step->produced > 0) {
                return step->produced;
            }
            if (step->consumed == 0 && !(step->frameEnded && m_rest.empty())) {
                return fail(ErrorKind::Storage, "Its compressed data ends too soon.");
            }
        }
        return 0;
    }

protected:
    struct Step {
        size_t consumed = 0;
        size_t produced = 0;
        bool frameEnded = false;
    };

    virtual void reset() = 0;
    virtual Result<Step> expand(std::string_view input, std::span<char> room) = 0;

private:
    std::string_view m_rest;
    bool m_betweenFrames = false;
};

class Gzip : public FramedDecompressor {
public:
    Gzip()
    {
        constexpr int gzipFraming = 16;
        inflateInit2(&m_stream, MAX_WBITS + gzipFraming);
    }
    Gzip(const Gzip&) = delete;
    Gzip& operator=(const Gzip&) = delete;
    ~Gzip() override { inflateEnd(&m_stream); }

protected:
    void reset() override { inflateReset(&m_stream); }

    Result<Step> expand(std::string_view input, std::span<char> room) override
    {
        m_stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
        m_stream.avail_in = static_cast<uInt>(input.size());
        m_stream.next_out = reinterpret_cast<Bytef*>(room.data());
        m_stream.avail_out = static_cast<uInt>(room.size());
        const int code = inflate(&m_stream, Z_NO_FLUSH);
        if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR) {
            return notExpandable("gzip", m_stream.msg ? m_stream.msg : zError(code));
        }
        const Step step{input.size() - m_stream.avail_in, room.size() - m_stream.avail_out, code == Z_STREAM_END};
        if (step.frameEnded) {
            reset();
        }
        return step;
    }

private:
    z_stream m_stream{};
};

class Lz4 : public FramedDecompressor {
protected:
    void reset() override
    {
        // lz4 1.9.4 keeps a frame's remaining size across a reset, so a context that stopped midway is replaced.
        if (!std::exchange(m_clean, false)) {
            LZ4F_dctx* context = nullptr;
            LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
            m_context.reset(context);
        }
    }

    Result<Step> expand(std::string_view input, std::span<char> room) override
    {
        Step step{input.size(), room.size()};
        const size_t code =
            LZ4F_decompress(m_context.get(), room.data(), &step.produced, input.data(), &step.consumed, nullptr);
        m_clean = step.frameEnded = code == 0;
        return LZ4F_isError(code) ? notExpandable("lz4", LZ4F_getErrorName(code)) : Result<Step>(step);
    }

private:
    Owned<LZ4F_dctx, LZ4F_freeDecompressionContext> m_context;
    bool m_clean = false;
};

class Zstd : public FramedDecompressor {
protected:
    void reset() override { ZSTD_DCtx_reset(m_context.get(), ZSTD_reset_session_only); }

    Result<Step> expand(std::string_view input, std::span<char> room) override
    {
        ZSTD_inBuffer source{input.data(), input.size(), 0};
        ZSTD_outBuffer target{room.data(), room.size(), 0};
        const size_t code = ZSTD_decompressStream(m_context.get(), &target, &source);
        return ZSTD_isError(code) ? notExpandable("zstd", ZSTD_getErrorName(code))
                                  : Result<Step>({source.pos, target.pos, code == 0});
    }

private:
    Owned<ZSTD_DCtx, ZSTD_freeDCtx> m_context{ZSTD_createDCtx()};
};

/// Java writes a header and then blocks with their lengths, which is xerial's framing. Others write one bare block.
class Snappy : public Decompressor {
public:
    void start(std::string_view payload) override
    {
        constexpr std::string_view xerialMagic("\x82SNAPPY\0", 8);
        constexpr size_t xerialHeaderBytes = 16;
        m_framed = payload.starts_with(xerialMagic);
        m_input = ByteReader(payload);
        m_input.take(m_framed ? xerialHeaderBytes : 0);
        m_unread = {};
    }

    Result<size_t> read(std::span<char> room) override
    {
        while (m_unread.empty() && !m_input.rest().empty()) {
            const std::string_view block =
                m_input.take(m_framed ? m_input.bigEndian<std::uint32_t>() : m_input.rest().size());
            size_t size = 0;
            if (!snappy::GetUncompressedLength(block.data(), block.size(), &size) ||
                size > limits::expandedRecordBytes) {
                return notExpandable("snappy", QString("a block is damaged, or expands beyond the limit of %1 MiB")
                                                   .arg(limits::expandedRecordBytes >> 20));
            }
            const bool fits = size > 0 && size <= room.size();
            m_block = fits ? nullptr : std::make_unique_for_overwrite<char[]>(size);
            if (!snappy::RawUncompress(block.data(), block.size(), fits ? room.data() : m_block.get())) {
                return notExpandable("snappy", "a block is damaged");
            }
            if (fits) {
                return size;
            }
            m_unread = {m_block.get(), size};
        }
        const size_t count = m_unread.copy(room.data(), room.size());
        m_unread.remove_prefix(count);
        return count;
    }

private:
    ByteReader m_input{{}};
    bool m_framed = false;
    std::unique_ptr<char[]> m_block;
    std::string_view m_unread;
};

} // namespace

std::unique_ptr<Decompressor> Decompressor::create(BatchCodec codec)
{
    switch (codec) {
    case BatchCodec::Gzip:
        return std::make_unique<Gzip>();
    case BatchCodec::Snappy:
        return std::make_unique<Snappy>();
    case BatchCodec::Lz4:
        return std::make_unique<Lz4>();
    default:
        return std::make_unique<Zstd>();
    }
}

} // namespace topicscope::kafka::wire
