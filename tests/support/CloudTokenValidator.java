import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallback;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredValidatorCallbackHandler;

/**
 * Lets a test broker check MSK's signatures. A key's id is KEY and the second at which it expires, and its secret is
 * "secret-" and its id. Google's token must carry the access token "ya29.stand-in". Any other must be an unsigned JWT.
 */
public final class CloudTokenValidator implements AuthenticateCallbackHandler {
    private record Admitted(String value, long lifetimeMs, Long startTimeMs, String principalName, Set<String> scope)
            implements OAuthBearerToken {}

    private final AuthenticateCallbackHandler unsigned = new OAuthBearerUnsecuredValidatorCallbackHandler();

    @Override
    public void configure(Map<String, ?> configs, String mechanism, List<AppConfigurationEntry> entries) {
        unsigned.configure(configs, mechanism, entries);
    }

    @Override
    public void handle(Callback[] callbacks) throws java.io.IOException, UnsupportedCallbackException {
        if (!(callbacks[0] instanceof OAuthBearerValidatorCallback asked) || asked.tokenValue().endsWith(".")) {
            unsigned.handle(callbacks);
            return;
        }
        String[] parts = asked.tokenValue().split("\\.");
        long expiryMs = parts.length == 3 ? googleExpiryMs(parts) : mskExpiryMs(URI.create(decoded(parts[0])));
        if (expiryMs > System.currentTimeMillis()) {
            asked.token(new Admitted(asked.tokenValue(), expiryMs, null, "admin", Set.of()));
        } else {
            System.out.println("TOKEN REFUSED");
            asked.error("invalid_token", null, null);
        }
    }

    private static long googleExpiryMs(String[] parts) {
        boolean valid = decoded(parts[0]).contains("GOOG_OAUTH2_TOKEN") && decoded(parts[2]).equals("ya29.stand-in");
        return valid ? System.currentTimeMillis() + 600_000 : 0;
    }

    /** 0 if the signature is wrong. */
    private static long mskExpiryMs(URI request) {
        Map<String, String> query = new TreeMap<>();
        for (String pair : request.getRawQuery().split("&")) {
            query.put(pair.split("=")[0], pair.split("=")[1]);
        }
        String signature = query.remove("X-Amz-Signature");
        query.remove("User-Agent");
        String[] credential = URLDecoder.decode(query.get("X-Amz-Credential"), StandardCharsets.UTF_8).split("/", 2);
        String canonical = String.join("\n", "GET", "/",
                query.entrySet().stream().map(Object::toString).collect(Collectors.joining("&")),
                "host:" + request.getHost(), "", "host", sha256(""));
        byte[] key = ("AWS4secret-" + credential[0]).getBytes(StandardCharsets.UTF_8);
        for (String part : credential[1].split("/")) {
            key = hmac(key, part);
        }
        byte[] expected = hmac(key,
                String.join("\n", "AWS4-HMAC-SHA256", query.get("X-Amz-Date"), credential[1], sha256(canonical)));
        if (!HexFormat.of().formatHex(expected).equals(signature)) {
            return 0;
        }
        System.out.println("TOKEN SIGNED BY " + credential[0]);
        return 1000 * Long.parseLong(credential[0].substring("KEY".length()));
    }

    private static String decoded(String base64) {
        return new String(Base64.getUrlDecoder().decode(base64), StandardCharsets.UTF_8);
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(
                    MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException(missing);
        }
    }

    private static byte[] hmac(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(text.getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException(missing);
        }
    }

    @Override
    public void close() {}
}
