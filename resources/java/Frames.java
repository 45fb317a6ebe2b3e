import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The messages between Topicscope and this process. models/lab/child_frames.h describes their form. */
final class Frames {
    private static final String OWN_FRAME =
            "\\s*at (RouteHost|Routers|ProducerHost|java.base[^/]*/(jdk.internal|java.lang).reflect)[.$].*";

    private final DataInputStream input = new DataInputStream(new FileInputStream(FileDescriptor.in));
    private final FileOutputStream output = new FileOutputStream(FileDescriptor.out);

    record Header(String name, byte[] value) {}

    /** Takes the standard streams over, so that a user's class that prints cannot disturb a message. */
    Frames() {
        System.setOut(System.err);
        System.setIn(InputStream.nullInputStream());
    }

    /** Returns null once Topicscope has closed its end. */
    Reader receive() throws IOException {
        try {
            byte[] frame = new byte[input.readInt()];
            input.readFully(frame);
            return new Reader(ByteBuffer.wrap(frame));
        } catch (EOFException closed) {
            return null;
        }
    }

    synchronized void send(Writer frame) throws IOException {
        byte[] content = frame.content.toByteArray();
        output.write(ByteBuffer.allocate(4 + content.length).putInt(content.length).put(content).array());
    }

    record Reader(ByteBuffer content) {
        int number() {
            return content.getInt();
        }

        long longNumber() {
            return content.getLong();
        }

        byte[] bytes() {
            int length = number();
            byte[] bytes = length < 0 ? null : new byte[length];
            if (bytes != null) {
                content.get(bytes);
            }
            return bytes;
        }

        String text() {
            return new String(bytes(), StandardCharsets.UTF_8);
        }

        List<Header> headers() {
            List<Header> headers = new ArrayList<>();
            for (int left = number(); left > 0; left--) {
                headers.add(new Header(text(), bytes()));
            }
            return headers;
        }

        Map<String, Object> settings() {
            Map<String, Object> settings = new HashMap<>();
            for (int left = number(); left > 0; left--) {
                settings.put(text(), text());
            }
            return settings;
        }
    }

    static final class Writer {
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();
        private final DataOutputStream stream = new DataOutputStream(content);

        Writer number(int number) throws IOException {
            stream.writeInt(number);
            return this;
        }

        Writer longNumber(long number) throws IOException {
            stream.writeLong(number);
            return this;
        }

        Writer text(String text) throws IOException {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            stream.writeInt(bytes.length);
            stream.write(bytes);
            return this;
        }
    }

    /** The object that an application would hand to its serializer, for the lab's name of an encoding. */
    static Object objectOf(byte[] bytes, String encoding) {
        if (bytes == null) {
            return null;
        }
        try {
            return switch (encoding) {
                case "utf8" -> StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
                case "int32" -> bytes.length == 4 ? (Object) ByteBuffer.wrap(bytes).getInt() : bytes;
                case "int64" -> bytes.length == 8 ? (Object) ByteBuffer.wrap(bytes).getLong() : bytes;
                default -> bytes;
            };
        } catch (CharacterCodingException binary) {
            return bytes;
        }
    }

    /** The stack trace, without the frames of this process's own code and of reflection. */
    static String traceOf(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return String.join("\n", trace.toString().replace("at app//", "at ").lines()
                .filter(line -> !line.matches(OWN_FRAME))
                .limit(60).toList());
    }
}
