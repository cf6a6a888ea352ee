package dev.freshet.adsa.http;

import dev.freshet.adsa.StagingStatus;
import dev.freshet.records.net.HttpAdmission;
import dev.freshet.records.net.HttpRefusal;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.function.Supplier;

/** Says which requests are let in, and what each gets. */
record Routes(HttpAdmission admission, String pipeline, Supplier<StagingStatus> status) {
    Reply answer(HttpRequest request) throws HttpRefusal {
        admission.admit(request.headers()::get);
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            throw new HttpRefusal(405, "only GET and HEAD are served here");
        } else if (HttpUtil.getContentLength(request, 0L) > 0 || HttpUtil.isTransferEncodingChunked(request)) {
            throw new HttpRefusal(413, "a request may have no body");
        }
        return switch (new QueryStringDecoder(request.uri()).rawPath()) {
            case "/" -> StatusPage.of(pipeline, status.get());
            case "/health" -> Health.of(status.get());
            case "/metrics" -> Metrics.of(status.get());
            default -> throw new HttpRefusal(404, "no such page; there are /, /health and /metrics");
        };
    }
}
