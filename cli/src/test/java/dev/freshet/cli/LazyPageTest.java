package dev.freshet.cli;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page of {@code freshet lazy --http}, in Chromium. */
class LazyPageTest {
    private static final Path EXAMPLE = Path.of(System.getProperty("freshet.root"), "examples/seismic/2010-01-01");
    private static final String HOSTILE = "<img src=x onerror=alert(1)>";

    @Test
    void itShowsWhatAQueryTookAndKeepsUsersTextAsText(@TempDir Path root) throws Exception {
        Files.copy(EXAMPLE.resolve("KO_ISK_BHE.mseed"), root.resolve("isk"));
        Files.copy(EXAMPLE.resolve("NL_HGN_BHZ.mseed"), root.resolve(HOSTILE));
        Files.writeString(root.resolve("<b>notes"), "nothing seismic");
        List<String> errors = new ArrayList<>();
        try (Serving service = new Serving("lazy", root, "--http", "0", "--data-dir", root.resolve("data"));
                Page page = Chromium.newPage()) {
            page.onPageError(errors::add);
            page.navigate(service.address("page"));

            assertThat(page.locator("#result-note")).containsText("4,000 rows");
            assertThat(page.locator("#plot path")).hasCount(1);
            assertThat(page.locator("#left-out")).containsText("<b>notes: offset 0");
            assertThat(page.locator("#before")).containsText("EXTRACT_FILES");
            assertThat(page.locator("#after")).containsText("mseed_cache");

            page.locator("#metadata tr", new Page.LocatorOptions().setHasText("HGN"))
                    .click();
            assertThat(page.locator("#files td").first()).hasText(HOSTILE);
            assertThat(page.locator("#cache td:first-child")).hasText(new String[] {HOSTILE, "isk"});

            page.locator("#compare").click();
            assertThat(page.locator("#timings tbody tr").first()).containsText("the same");
            assertThat(page.locator("#log")).containsText("eagerly: ");

            for (String example :
                    page.locator("#examples option[value*=select]").allTextContents()) {
                page.locator("#examples").selectOption(example);
                assertThat(page.locator("#run")).isEnabled();
                assertThat(page.locator("#error")).isHidden();
            }
            assertThat(page.locator("#timings tbody tr")).hasCount(9);

            page.locator("#sql").fill("from \"" + HOSTILE + "\"");
            page.locator("#sql").press("Control+Enter");
            assertThat(page.locator("#error")).containsText(HOSTILE);
            assertThat(page.locator("img, b")).hasCount(0);
            assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                    .isEqualTo(true);
        }
        assertThat(errors).isEmpty();
    }
}
