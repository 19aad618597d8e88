/** What can be done about a lesson that contradicts a skill. */
export const CHOICES = ['supersede', 'narrow', 'branch'] as const;
export type Choice = (typeof CHOICES)[number];
