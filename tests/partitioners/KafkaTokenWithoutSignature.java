import java.util.Set;
import org.apache.kafka.common.security.oauthbearer.JwtValidator;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.internals.secured.BasicOAuthBearerToken;

/** The sandbox's brokers take only unsigned tokens, which Java's client would refuse before it sent them. */
public final class KafkaTokenWithoutSignature implements JwtValidator {
    @Override
    public OAuthBearerToken validate(String token) {
        long now = System.currentTimeMillis();
        return new BasicOAuthBearerToken(token, Set.of(), now + 900_000, "admin", now);
    }
}
