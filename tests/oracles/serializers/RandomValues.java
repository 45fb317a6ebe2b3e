import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.*;
import com.google.protobuf.DescriptorProtos.*;
import com.google.protobuf.Descriptors.*;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Callable;
import org.apache.avro.*;
import org.apache.avro.generic.*;
import org.apache.avro.io.*;

/**
 * Makes random schemas and values, and has Java's Avro or Protobuf write them. Takes "avro" or "protobuf", a seed and a
 * number of schemas, and prints a JSON line for each schema. With "judge" as well, it reads one line of hex for each
 * of those values, and prints the ones that Java does not read as equal.
 */
public class RandomValues {
    static final int VALUES_PER_SCHEMA = 12;
    static final String[] TEXTS = {"", "a", "A", "B", "null", "NaN", "Infinity", "12", "1.5", "AAAA", "$bytes:AA==",
        "$bytes", "int", "string", "T1", "ns.T2", "2024-02-29", "\"\\\n\u0000", "K\u00f6ln \ud83d\ude00", "a_b.cD"};
    static Random random;

    interface Case {
        String schema();
        byte[] newValue() throws IOException;
        /** Equal for equal values, and printable. */
        Object read(byte[] bytes) throws IOException;
    }

    public static void main(String[] arguments) throws Exception {
        random = new Random(Long.parseLong(arguments[1]));
        Callable<Case> maker = arguments[0].equals("avro") ? AvroCase::new : ProtobufCase::new;
        var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (int number = 0; number < Integer.parseInt(arguments[2]); ++number) {
            Case made = maker.call();
            var values = new ArrayList<String>();
            while (values.size() < VALUES_PER_SCHEMA) {
                values.add(HexFormat.of().formatHex(made.newValue()));
            }
            if (arguments.length == 3) {
                output.println(new ObjectMapper().writeValueAsString(Map.of("schema", made.schema(), "values", values)));
                continue;
            }
            for (String value : values) {
                Object written = made.read(HexFormat.of().parseHex(value));
                Object read = made.read(HexFormat.of().parseHex(input.readLine()));
                if (!written.equals(read)) {
                    output.println(made.schema() + "\nwritten: " + written + "\nread: " + read);
                }
            }
        }
    }

    static <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static String text() {
        return pick(List.of(TEXTS));
    }

    static byte[] bytes(int size) {
        var bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }

    static long wholeNumber() {
        return random.nextBoolean() ? random.nextLong() >> random.nextInt(64)
            : pick(List.of(0L, 1L, -1L, 12L, 1L << 53 | 1, 1L << 31, (1L << 31) - 1, Long.MAX_VALUE, Long.MIN_VALUE));
    }

    static double fraction() {
        return random.nextBoolean() ? random.nextGaussian() * Math.pow(10, random.nextInt(80) - 40)
            : pick(List.of(0.0, -0.0, 1.0, 12.0, 1.5, 0.1, 1e19, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE));
    }

    static final class AvroCase implements Case {
        static final List<String> SIMPLE = List.of("null", "boolean", "int", "long", "float", "double", "bytes", "string",
            "int date", "int time-millis", "long time-micros", "long timestamp-millis", "long timestamp-micros",
            "long timestamp-nanos", "long local-timestamp-millis", "string uuid", "bytes decimal");

        final List<Schema> named = new ArrayList<>();
        int names = 0;
        final Schema root = newSchema(0);

        Schema newSchema(int depth) {
            String space = pick(List.of("", "ns", "other.ns"));
            String name = "T" + ++names;
            switch (random.nextInt(depth > 3 ? 6 : depth == 0 ? 20 : 13)) {
                case 0, 1, 2 -> {
                    String[] words = pick(SIMPLE).split(" ");
                    Schema simple = Schema.create(Schema.Type.valueOf(words[0].toUpperCase(Locale.ROOT)));
                    return words.length == 1 ? simple : withLogicalType(simple, words[1]);
                }
                case 3 -> { return keep(Schema.createEnum(name, null, space, List.of("A", "B", "NaN", "AAAA"))); }
                case 4 -> {
                    String logical = pick(List.of("", "decimal", "uuid", "duration"));
                    int size = logical.equals("uuid") ? 16 : logical.equals("duration") ? 12 : logical.isEmpty() ? 3 : 9;
                    Schema fixed = Schema.createFixed(name, null, space, size);
                    return keep(logical.isEmpty() ? fixed : withLogicalType(fixed, logical));
                }
                case 5 -> { return named.isEmpty() ? newSchema(depth) : pick(named); }
                case 6 -> { return Schema.createArray(newSchema(depth + 1)); }
                case 7 -> { return Schema.createMap(newSchema(depth + 1)); }
                case 8, 9, 10, 13, 14, 15 -> {
                    var branches = new LinkedHashMap<String, Schema>();
                    for (int count = 2 + random.nextInt(5); count > 0; --count) {
                        Schema branch = newSchema(depth + 1);
                        if (!branch.isUnion()) {
                            branches.putIfAbsent(branch.getFullName(), branch);
                        }
                    }
                    return branches.isEmpty() ? newSchema(depth) : Schema.createUnion(new ArrayList<>(branches.values()));
                }
                default -> {
                    Schema record = Schema.createRecord(name, null, space, false);
                    var fields = new ArrayList<Schema.Field>();
                    // Few names, so that records in one union look alike.
                    for (String field : List.of("a", "int", "T1").subList(0, random.nextInt(4))) {
                        boolean recursive = random.nextInt(12) == 0;
                        fields.add(new Schema.Field(field, recursive
                            ? Schema.createUnion(Schema.create(Schema.Type.NULL), record) : newSchema(depth + 1)));
                    }
                    record.setFields(fields);
                    return keep(record);
                }
            }
        }

        Schema keep(Schema schema) {
            // Inside a namespace, a type without one cannot be named.
            if (schema.getNamespace() != null) {
                named.add(schema);
            }
            return schema;
        }

        static Schema withLogicalType(Schema schema, String name) {
            schema.addProp("logicalType", name);
            if (name.equals("decimal")) {
                schema.addProp("precision", 20);
                schema.addProp("scale", random.nextInt(5));
            }
            return schema;
        }

        static Object valueOf(Schema schema, int depth) {
            int size = depth > 6 ? 0 : random.nextInt(3);
            return switch (schema.getType()) {
                case NULL -> null;
                case BOOLEAN -> random.nextBoolean();
                case INT -> (int) wholeNumber();
                case LONG -> wholeNumber();
                case FLOAT -> (float) fraction();
                case DOUBLE -> fraction();
                case STRING -> text();
                case BYTES -> ByteBuffer.wrap(schema.getProp("logicalType") == null ? bytes(size * 3)
                    : BigInteger.valueOf(wholeNumber()).pow(1 + size / 2).toByteArray());
                case FIXED -> new GenericData.Fixed(schema, bytes(schema.getFixedSize()));
                case ENUM -> new GenericData.EnumSymbol(schema, pick(schema.getEnumSymbols()));
                case UNION -> valueOf(depth > 6 ? schema.getTypes().get(0) : pick(schema.getTypes()), depth + 1);
                case ARRAY -> {
                    var items = new ArrayList<Object>();
                    while (items.size() < size) {
                        items.add(valueOf(schema.getElementType(), depth + 1));
                    }
                    yield items;
                }
                case MAP -> {
                    var entries = new LinkedHashMap<String, Object>();
                    while (entries.size() < size) {
                        entries.put(text(), valueOf(schema.getValueType(), depth + 1));
                    }
                    yield entries;
                }
                case RECORD -> {
                    var record = new GenericData.Record(schema);
                    schema.getFields().forEach(field -> record.put(field.pos(), valueOf(field.schema(), depth + 1)));
                    yield record;
                }
            };
        }

        /** Avro's own equality cannot tell two enums or two fixed types in a map apart. */
        static Object withBranches(Schema schema, Object value) {
            return switch (schema.getType()) {
                case UNION -> {
                    int branch = GenericData.get().resolveUnion(schema, value);
                    yield Map.of("branch " + branch, withBranches(schema.getTypes().get(branch), value));
                }
                case ARRAY -> ((List<?>) value).stream().map(item -> withBranches(schema.getElementType(), item)).toList();
                case MAP -> {
                    var entries = new TreeMap<String, Object>();
                    ((Map<?, ?>) value).forEach((key, item) -> entries.put(key.toString(), withBranches(schema.getValueType(), item)));
                    yield entries;
                }
                case RECORD -> schema.getFields().stream()
                    .map(field -> withBranches(field.schema(), ((IndexedRecord) value).get(field.pos()))).toList();
                default -> GenericData.get().toString(value);
            };
        }

        @Override public String schema() {
            return root.toString();
        }

        @Override public byte[] newValue() throws IOException {
            var bytes = new ByteArrayOutputStream();
            // The blocking encoder gives arrays and maps their other layout, with sizes.
            Encoder encoder = random.nextBoolean() ? EncoderFactory.get().binaryEncoder(bytes, null)
                : EncoderFactory.get().blockingBinaryEncoder(bytes, null);
            new GenericDatumWriter<Object>(root).write(valueOf(root, 0), encoder);
            encoder.flush();
            return bytes.toByteArray();
        }

        @Override public Object read(byte[] bytes) throws IOException {
            BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(bytes, null);
            Object value = withBranches(root, new GenericDatumReader<Object>(root).read(null, decoder));
            return decoder.isEnd() ? value : "bytes after " + value;
        }
    }

    static final class ProtobufCase implements Case {
        static final List<String> KEYS = List.of("int32", "int64", "uint32", "uint64", "sint32", "sint64", "fixed32",
            "fixed64", "sfixed32", "sfixed64", "bool", "string");
        static final List<Descriptor> WELL_KNOWN = List.of(Timestamp.getDescriptor(), com.google.protobuf.Duration.getDescriptor(),
            Struct.getDescriptor(), Value.getDescriptor(), Any.getDescriptor(), FieldMask.getDescriptor(),
            Int64Value.getDescriptor(), FloatValue.getDescriptor(), BytesValue.getDescriptor(), Empty.getDescriptor());
        static final int MESSAGES = 3;

        final boolean proto3 = random.nextInt(3) > 0;
        final StringBuilder source = new StringBuilder();
        final Descriptor root;

        /** Writes the file's text and its descriptor side by side, as Java has no parser for the text. */
        ProtobufCase() throws DescriptorValidationException {
            var file = FileDescriptorProto.newBuilder().setName("random.proto").setSyntax(proto3 ? "proto3" : "proto2");
            source.append("syntax = \"" + file.getSyntax() + "\";\n");
            var imports = WELL_KNOWN.stream().map(Descriptor::getFile).distinct().toArray(FileDescriptor[]::new);
            for (FileDescriptor each : imports) {
                file.addDependency(each.getName());
                source.append("import \"" + each.getName() + "\";\n");
            }
            var colour = file.addEnumTypeBuilder().setName("Colour");
            colour.addValueBuilder().setName("NONE").setNumber(0);
            colour.addValueBuilder().setName("DARK").setNumber(-3);
            source.append("enum Colour { NONE = 0; DARK = -3; }\n");
            for (int index = 0; index < MESSAGES; ++index) {
                addFields(file.addMessageTypeBuilder().setName("M" + index));
            }
            root = FileDescriptor.buildFrom(file.build(), imports).getMessageTypes().get(0);
        }

        void addFields(DescriptorProto.Builder message) {
            source.append("message " + message.getName() + " {\n");
            int count = 1 + random.nextInt(6);
            int firstOfOneof = random.nextInt(3) == 0 ? count - 2 : count;
            for (int index = 0, number = 0; index < count; ++index) {
                number += 1 + random.nextInt(random.nextInt(4) == 0 ? 2000 : 3);
                var field = message.addFieldBuilder().setName("field_" + (char) ('a' + index)).setNumber(number);
                String declared;
                if (index >= firstOfOneof) {
                    if (message.getOneofDeclCount() == 0) {
                        message.addOneofDeclBuilder().setName("choice");
                        source.append("oneof choice {\n");
                    }
                    declared = setType(field.setOneofIndex(0), anyType());
                } else if (random.nextInt(6) == 0) {
                    var entry = message.addNestedTypeBuilder().setName("Field" + (char) ('A' + index) + "Entry");
                    entry.getOptionsBuilder().setMapEntry(true);
                    declared = "map<" + setType(entry.addFieldBuilder().setName("key").setNumber(1), pick(KEYS)) + ", "
                        + setType(entry.addFieldBuilder().setName("value").setNumber(2), anyType()) + ">";
                    field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED).setTypeName(entry.getName());
                } else if (random.nextInt(3) == 0) {
                    declared = "repeated " + setType(field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED), anyType());
                } else {
                    declared = (proto3 ? "" : "optional ") + setType(field, anyType());
                }
                source.append(declared + " " + field.getName() + " = " + number + ";\n");
            }
            source.append(message.getOneofDeclCount() > 0 ? "}}\n" : "}\n");
        }

        static String anyType() {
            return pick(List.of(pick(KEYS), pick(KEYS), pick(List.of("float", "double", "bytes", "Colour")),
                "M" + random.nextInt(MESSAGES), pick(WELL_KNOWN).getFullName()));
        }

        static String setType(FieldDescriptorProto.Builder field, String type) {
            if (type.equals(type.toLowerCase(Locale.ROOT))) {
                field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)));
            } else {
                field.setTypeName("." + type);
            }
            return type;
        }

        static DynamicMessage messageOf(Descriptor type, int depth) {
            var message = DynamicMessage.newBuilder(type);
            boolean entry = type.getOptions().getMapEntry();
            for (FieldDescriptor field : type.getFields()) {
                for (int count = entry ? 1 : depth > 4 ? 0 : random.nextInt(3); count > 0; --count) {
                    if (field.isRepeated()) {
                        message.addRepeatedField(field, valueOf(field, depth));
                    } else {
                        message.setField(field, valueOf(field, depth));
                    }
                }
            }
            if (!entry && random.nextInt(15) == 0) {
                var unknown = UnknownFieldSet.Field.newBuilder().addVarint(wholeNumber()).addFixed32(7)
                    .addLengthDelimited(ByteString.copyFrom(bytes(random.nextInt(4))));
                message.setUnknownFields(UnknownFieldSet.newBuilder().addField(18_000, unknown.build()).build());
            }
            return message.build();
        }

        static Object valueOf(FieldDescriptor field, int depth) {
            return switch (field.getJavaType()) {
                case INT -> (int) wholeNumber();
                case LONG -> wholeNumber();
                case FLOAT -> (float) fraction();
                case DOUBLE -> fraction();
                case BOOLEAN -> random.nextBoolean();
                case STRING -> text();
                case BYTE_STRING -> ByteString.copyFrom(bytes(random.nextInt(5)));
                case ENUM -> !field.getEnumType().isClosed() && random.nextInt(4) == 0
                    ? field.getEnumType().findValueByNumberCreatingIfUnknown(9) : pick(field.getEnumType().getValues());
                case MESSAGE -> messageOf(field.getMessageType(), depth + 1);
            };
        }

        @Override public String schema() {
            return source.toString();
        }

        @Override public byte[] newValue() {
            return messageOf(root, 0).toByteArray();
        }

        @Override public Object read(byte[] bytes) throws IOException {
            return DynamicMessage.parseFrom(root, bytes);
        }
    }
}
