package dev.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A new self-signed certificate and its PKCS #8 key, as PEM files. The JDK's keytool makes them. */
public record TestCertificates(Path certificate, Path key) {
    public static final String PASSWORD = "throwaway";

    private static final String ALIAS = "test";
    private static final String STORE = "store.p12";

    /** For {@code localhost} and {@code 127.0.0.1}, in a new folder under the given one. */
    public static TestCertificates create(Path directory) {
        return create(directory, "dns:localhost,ip:127.0.0.1");
    }

    /** For the hosts named in keytool's way, such as {@code dns:elsewhere.invalid}. */
    public static TestCertificates create(Path directory, String hosts) {
        try {
            Path folder = Files.createTempDirectory(Files.createDirectories(directory), "tls");
            Path storeFile = folder.resolve(STORE);
            generate(storeFile, hosts);
            KeyStore store = KeyStore.getInstance(storeFile.toFile(), PASSWORD.toCharArray());
            byte[] certificate = store.getCertificate(ALIAS).getEncoded();
            byte[] key = store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded();
            return new TestCertificates(
                    writePem(folder.resolve("certificate.pem"), "CERTIFICATE", certificate),
                    writePem(folder.resolve("key.pem"), "PRIVATE KEY", key));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("keytool wrote a store that cannot be read", e);
        }
    }

    /** The same certificate and key in a PKCS #12 store, under {@link #PASSWORD}. */
    public Path store() {
        return certificate.resolveSibling(STORE);
    }

    private static void generate(Path store, String hosts) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC", "-alias", ALIAS));
        command.addAll(List.of("-dname", "CN=Freshet test", "-ext", "san=" + hosts, "-validity", "2"));
        command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException("keytool failed: " + output);
        }
    }

    private static Path writePem(Path file, String label, byte[] encoded) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }
}
