// One line for each extractor. extractors.hpp has the signatures.

// Of what a person said. The first of these to take a statement has it.
GITMEM_STATEMENT_EXTRACTOR(withdrawal_in)
GITMEM_STATEMENT_EXTRACTOR(task_in)
GITMEM_STATEMENT_EXTRACTOR(lasting_words_in)
GITMEM_STATEMENT_EXTRACTOR(new_value_in)

// Of what an agent did and wrote.
GITMEM_STORY_EXTRACTOR(code_facts_in)
GITMEM_STORY_EXTRACTOR(handed_over_work_in)
GITMEM_STORY_EXTRACTOR(finished_work_in)

// Of what an agent ran.
GITMEM_SIGHTING_EXTRACTOR(commands_in)
GITMEM_SIGHTING_EXTRACTOR(mistakes_in)

#undef GITMEM_STATEMENT_EXTRACTOR
#undef GITMEM_STORY_EXTRACTOR
#undef GITMEM_SIGHTING_EXTRACTOR
