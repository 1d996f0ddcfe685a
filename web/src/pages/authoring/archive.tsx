import { Field } from "../../components/form";

export function ArchiveField({ onChosen }: { onChosen: (archive: File) => void }) {
  return (
    <Field
      label="Archive"
      type="file"
      accept=".zip,.tar,.gz,.tgz"
      hint="A zip, tar or tar.gz of the problem's folder, with up to 4 MiB in 128 files."
      onChange={({ currentTarget: { files } }) => files?.[0] && onChosen(files[0])}
    />
  );
}
