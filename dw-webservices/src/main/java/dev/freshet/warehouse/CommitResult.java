package dev.freshet.warehouse;

/**
 * What a commit did. A repeated commit gives the answer of the first.
 *
 * @param refusedRows how many rows the database refused and {@code on_refusal: reject} turned into rejects. A part does
 *     not say where in the log its rows came from, so these rejects stand at the commit's {@link Commit#to}
 */
public record CommitResult(long refusedRows) {}
