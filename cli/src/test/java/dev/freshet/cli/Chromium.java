package dev.freshet.cli;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.freshet.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One browser for all tests of pages, since starting it takes longer than they do. It ends with the JVM. */
final class Chromium {
    private static Browser browser;

    private Chromium() {}

    /** It shares nothing with other pages. */
    static synchronized Page newPage() throws IOException, InterruptedException {
        Toolchain.CHROMIUM.require();
        if (browser == null) {
            browser = launch();
        }
        return browser.newPage(new Browser.NewPageOptions().setViewportSize(1280, 720));
    }

    private static Browser launch() throws IOException, InterruptedException {
        PlaywrightAssertions.setDefaultAssertionTimeout(60_000);
        String program = Toolchain.run(Path.of("."), "", "sh", "-c", "command -v chromium");
        Playwright playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
        return playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(Path.of(program.strip()))
                        .setArgs(List.of("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
    }
}
