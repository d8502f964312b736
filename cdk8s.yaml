language: typescript
app: node --import tsx scripts/synth.ts
