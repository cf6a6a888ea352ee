@NullMarked
package dev.freshet.services.soap;

import org.jspecify.annotations.NullMarked;
