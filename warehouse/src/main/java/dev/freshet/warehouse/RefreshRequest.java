package dev.freshet.warehouse;

/**
 * A request to bring a view up to date. It is fenced as a commit is, by the claim on one of the pipeline's groups.
 *
 * @param definition what the caller takes the view's to be
 */
public record RefreshRequest(String view, String definition, String group, String logId, long fence) {}
