/**
 * Works out a source from its files. A {@code SurveyedFile} has the columns and the format, {@code SourceSurvey} finds the
 * types, and {@code TrialLoad} reads the files as a load will, to mend what would be refused.
 */
@NullMarked
package dev.freshet.formats.infer;

import org.jspecify.annotations.NullMarked;
