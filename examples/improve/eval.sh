#!/bin/sh
# Prints the percentage of the messages in a file that the filter sorts rightly.
# A message counts as spam if it holds any line of words.txt.
spam=$(sed -n 's/^spam //p' "$1" | grep -ciFf words.txt)
ham=$(sed -n 's/^ham //p' "$1" | grep -vciFf words.txt)
echo "Spam that got through:"
sed -n 's/^spam //p' "$1" | grep -viFf words.txt
echo $((100 * (spam + ham) / $(wc -l <"$1")))
