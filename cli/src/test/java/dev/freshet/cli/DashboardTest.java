package dev.freshet.cli;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard of a real service, in Chromium, on a laptop's screen. */
class DashboardTest {
    private static final String HOSTILE = "<img src=x onerror=alert(1)><b>\"&amp;";
    private static final String PIPELINE = """
            name: till
            sources:
              sales:
                columns: {amount: bigint, note: text}
            steps:
              parsed: {from: sales, derive: {number: cast(note as int)}}
              total: {from: parsed, aggregate: {values: {revenue: sum(amount)}}}
            tables:
              sale: {from: parsed}
              __proto__: {from: total, group: totals}
            """;

    @TempDir
    Path folder;

    private final List<String> errors = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();
    private Page page;

    @BeforeEach
    void openPage() throws IOException, InterruptedException {
        page = Chromium.newPage();
    }

    @AfterEach
    void noScriptHasFailed() {
        if (page != null) {
            page.close();
        }
        assertThat(errors).isEmpty();
    }

    @Test
    void itShowsThePipelineAndKeepsUsersTextAsText() throws Exception {
        try (Serving service = new Serving("run", pipeline(""), "--listen", "0", "--http", "0");
                FlowRegulator sender = FlowRegulator.builder(HOSTILE, folder.resolve("spool"))
                        .to(service.address("senders"))
                        .open()) {
            Source sales = sender.source("sales", Schema.parse("amount: bigint", "note: text"));
            for (long sale = 0; sale < 20; sale++) {
                sales.insert(sale, sale == 10 ? HOSTILE : "7");
                sender.awaitLoaded();
            }
            open(service);

            assertThat(page.locator("#verdict strong")).hasText("Healthy");
            assertThat(page.locator(".node b")).containsText(new String[] {"sales", "parsed", "total"});
            assertThat(page.locator(".node.table")).hasCount(2);
            assertThat(page.locator(".edge")).hasCount(4);
            assertThat(page.locator("#freshness-chart .u-legend")).containsText("__proto__");
            assertThat(page.locator("#senders td").first()).hasText(HOSTILE);
            assertThat(page.locator("#rejects")).containsText("<img src=x onerror=alert(1)>");
            assertThat(page.locator("#rejected strong")).hasText("1");
            assertThat(page.locator("img, td b")).hasCount(0);

            assertThat(page.locator("#queues th")).containsText(new String[] {"Measured", "Predicted"});
            page.locator("#scale").press("End");
            assertThat(page.locator("#queues thead")).containsText("At ×100");

            assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                    .isEqualTo(true);
            assertThat(page.locator("body")).hasCSS("background-color", "rgb(244, 246, 248)");
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
            assertThat(page.locator("body")).hasCSS("background-color", "rgb(13, 17, 23)");
            assertThat(requests).allMatch(url -> url.startsWith(service.address("status")));
        }
    }

    @Test
    void itAsksForTheTokenShowsEarlierRejectsAndSaysWhenTheServiceIsGoneAndBack() throws IOException {
        Path pipeline = pipeline("security: {token: the-owners-long-token}\n");
        Invocation.of("load", pipeline, Files.writeString(folder.resolve("sales.csv"), "amount,note\nplenty,7\n"))
                .exitedWith(3);
        List<Object> run = List.of("run", pipeline, "--listen", "0", "--http", FreshetProcess.freeAddress());
        try (Serving service = new Serving(run)) {
            open(service);
            signIn("a guess");
            assertThat(page.locator("#refused")).isVisible();
            assertThat(page.locator("body")).not().containsText("till");
            signIn("the-owners-long-token");
            assertThat(page).hasTitle("Healthy · till · Freshet");
            assertThat(page.locator("#rejects")).containsText("plenty");
        }
        assertThat(page.getByText("The service is not answering")).isVisible();
        assertThat(page).hasTitle(Pattern.compile("^Not answering"));
        assertThat(page.locator("#live")).hasClass("stale");
        try (Serving unused = new Serving(run)) {
            assertThat(page.locator("#gone")).isHidden();
            assertThat(page).hasTitle("Healthy · till · Freshet");
        }
    }

    private Path pipeline(String more) throws IOException {
        return Files.writeString(folder.resolve("till.yaml"), PIPELINE + more);
    }

    private void open(Serving service) {
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                errors.add(message.text());
            }
        });
        page.onRequest(request -> requests.add(request.url()));
        page.navigate(service.address("status"));
    }

    private void signIn(String token) {
        page.locator("#token").fill(token);
        page.locator("#token").press("Enter");
    }
}
