package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every relative link in the manual, and in the Markdown files beside it, leads to a file and to a heading there. */
class ManualLinksTest {
    private static final Path ROOT = Path.of(System.getProperty("freshet.root"));
    private static final Path DOCS = ROOT.resolve("docs");
    private static final Pattern FENCED_CODE = Pattern.compile("(?ms)^```.*?^```");
    private static final Pattern LINK = Pattern.compile("(?:]\\(|href=\"|src=\")([^)\"\\s]+)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<Path> pages = Stream.concat(pagesIn(ROOT, 1).stream(), pagesIn(DOCS, 2).stream())
                .toList();

        assertThat(pages).contains(ROOT.resolve("README.md"), DOCS.resolve("start/tutorial.md"));
        assertThat(pages)
                .allSatisfy(page -> assertThat(brokenLinks(page)).as("%s", page).isEmpty());
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        Path index = DOCS.resolve("README.md");
        Stream<Path> listed = links(index).stream().map(link -> target(index, link));

        assertThat(Stream.concat(Stream.of(index), listed)).containsAll(pagesIn(DOCS, 2));
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), """
                # The `agent`'s cursors
                [sound](page.md#the-agents-cursors) [elsewhere](https://example.com/a) [gone](gone.md) [code](#comment)
                ```sh
                # comment
                ```
                """);

        assertThat(brokenLinks(page)).map(URI::toString).containsExactly("gone.md", "#comment");
    }

    private static List<Path> pagesIn(Path folder, int depth) throws IOException {
        try (Stream<Path> files = Files.walk(folder, depth)) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static List<URI> brokenLinks(Path page) throws IOException {
        List<URI> broken = new ArrayList<>();
        for (URI link : links(page)) {
            Path target = target(page, link);
            String anchor = link.getFragment();
            if (!Files.exists(target) || (anchor != null && !anchors(target).contains(anchor))) {
                broken.add(link);
            }
        }
        return broken;
    }

    private static List<URI> links(Path page) throws IOException {
        return matches(LINK, page)
                .map(URI::create)
                .filter(link -> !link.isAbsolute())
                .toList();
    }

    private static Path target(Path page, URI link) {
        return link.getPath().isEmpty()
                ? page
                : page.resolveSibling(link.getPath()).normalize();
    }

    /** A heading's anchor is its text in lower case, with no punctuation and with hyphens for spaces. */
    private static List<String> anchors(Path page) throws IOException {
        return matches(HEADING, page)
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Stream<String> matches(Pattern pattern, Path page) throws IOException {
        String prose = FENCED_CODE.matcher(Files.readString(page)).replaceAll("");
        return pattern.matcher(prose).results().map(match -> match.group(1));
    }
}
