package dev.freshet.adsa.watch;

import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The dashboard's files. They hold nothing of the user's, and a browser can show no token before it has them. */
final class DashboardFiles {
    private static final String OWN = "/dev/freshet/adsa/dashboard/";
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final List<String> OWN_FILES = List.of(
            "icon.svg",
            "base.css",
            "dashboard.css",
            "dashboard.js",
            "dom.js",
            "format.js",
            "service.js",
            "summary.js",
            "layout.js",
            "graph.js",
            "charts.js",
            "forecast.js",
            "rejects.js",
            "tables.js");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private DashboardFiles() {}

    static List<HttpRoute> routes() {
        List<HttpRoute> routes = new ArrayList<>(List.of(file("/", OWN + "index.html")));
        OWN_FILES.forEach(name -> routes.add(file("/static/" + name, OWN + name)));
        routes.add(file("/static/uplot.js", UPLOT + "uPlot.esm.js"));
        routes.add(file("/static/uplot.css", UPLOT + "uPlot.min.css"));
        return routes;
    }

    private static HttpRoute file(String path, String resource) {
        return HttpRoute.get(path, request -> read(resource)).openTo(HttpRoute.Access.PUBLIC);
    }

    private static HttpReply read(String resource) throws IOException {
        String type = Objects.requireNonNull(TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)));
        try (InputStream in = Objects.requireNonNull(DashboardFiles.class.getResourceAsStream(resource), resource)) {
            return new HttpReply(200, type, in.readAllBytes());
        }
    }
}
