package dev.freshet.records.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** TLS contexts from PEM files. Netty and the JDK's HTTP clients both take these, so one set of files serves all. */
public final class Tls {
    private static final Pattern PRIVATE_KEY =
            Pattern.compile("-----BEGIN PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    /** The key store never leaves memory. */
    private static final char[] NO_PASSWORD = {};

    private Tls() {}

    /** For a listener, from its certificate chain and its unencrypted PKCS #8 key. */
    public static SSLContext server(Path certificate, Path key) {
        Certificate[] chain = certificates(certificate);
        try {
            KeyStore store = emptyStore();
            store.setKeyEntry("server", privateKey(key, chain[0].getPublicKey().getAlgorithm()), NO_PASSWORD, chain);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, NO_PASSWORD);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new FreshetException(Fault.USAGE, key + ": not the private key of " + certificate, e);
        }
    }

    /** For a client that trusts just the certificates in the file. The client must still check the host's name. */
    public static SSLContext client(Path trusted) {
        try {
            KeyStore store = emptyStore();
            for (Certificate certificate : certificates(trusted)) {
                store.setCertificateEntry("trusted-" + store.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new FreshetException(
                    Fault.USAGE, trusted + ": these certificates cannot be trusted: " + e.getMessage(), e);
        }
    }

    /** For a client on the server's own machine, which reaches it by an address that its certificate need not name. */
    public static SSLContext pinnedTo(Path certificate) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    null, new TrustManager[] {new PinnedCertificate(certificates(certificate)[0], certificate)}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has TLS", e);
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, NO_PASSWORD);
        return store;
    }

    private static Certificate[] certificates(Path file) {
        String remedy = file + ": no certificate found; give a PEM file with BEGIN CERTIFICATE";
        try {
            var found =
                    CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(read(file)));
            if (found.isEmpty()) {
                throw new FreshetException(Fault.USAGE, remedy);
            }
            return found.toArray(new Certificate[0]);
        } catch (CertificateException e) {
            throw new FreshetException(Fault.USAGE, remedy, e);
        }
    }

    private static PrivateKey privateKey(Path file, String algorithm) throws GeneralSecurityException {
        Matcher pem = PRIVATE_KEY.matcher(new String(read(file), ISO_8859_1));
        if (!pem.find()) {
            throw new FreshetException(
                    Fault.USAGE,
                    file + ": no BEGIN PRIVATE KEY found; convert the key with: openssl pkcs8 -topk8 -nocrypt");
        }
        byte[] encoded = Base64.getMimeDecoder().decode(pem.group(1));
        return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(encoded));
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new FreshetException(Fault.USAGE, file + ": " + Messages.reason(e), e);
        }
    }
}
