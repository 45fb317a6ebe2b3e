import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.SaslExtensions;
import org.apache.kafka.common.security.auth.SaslExtensionsCallback;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;

/** Logs Kafka's producer in with the tokens that Topicscope gets, so that Java needs no cloud's library. */
public final class HandedTokens implements AuthenticateCallbackHandler {
    private static final String EXTENSION_PREFIX = "extension_";

    private record Token(String value, long lifetimeMs, Long startTimeMs) implements OAuthBearerToken {
        @Override
        public Set<String> scope() {
            return Set.of();
        }

        @Override
        public String principalName() {
            return "topicscope";
        }

        @Override
        public String toString() {
            return "(hidden)";
        }
    }

    private static volatile Token latest;

    private final Map<String, String> extensions = new HashMap<>();

    static void take(Frames.Reader frame) {
        latest = new Token(frame.text(), frame.longNumber(), null);
    }

    @Override
    public void configure(Map<String, ?> configs, String mechanism, List<AppConfigurationEntry> entries) {
        entries.get(0).getOptions().forEach((name, value) -> {
            if (name.startsWith(EXTENSION_PREFIX)) {
                extensions.put(name.substring(EXTENSION_PREFIX.length()), (String) value);
            }
        });
    }

    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
        for (Callback callback : callbacks) {
            if (callback instanceof OAuthBearerTokenCallback asked) {
                // Kafka asks again after most of the time from now to the expiry, by when Topicscope has the next.
                Token token = latest;
                asked.token(new Token(token.value(), token.lifetimeMs(), System.currentTimeMillis()));
            } else if (callback instanceof SaslExtensionsCallback asked) {
                asked.extensions(new SaslExtensions(extensions));
            } else {
                throw new UnsupportedCallbackException(callback);
            }
        }
    }

    @Override
    public void close() {}
}
